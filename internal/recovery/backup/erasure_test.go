package backup

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

// hookedLog calls a function after its head has been read.
type hookedLog struct {
	eventstore.Store
	afterHead func()
}

func (l hookedLog) Head(ctx context.Context) (eventstore.Position, error) {
	defer l.afterHead()
	return l.Store.Head(ctx)
}

func TestABackupReachesAnErasureThatComesWhileItIsWritten(t *testing.T) {
	from := filled(t)
	from.log.Store = erasure.Mask(from.log.Store)
	source := from.source()
	source.Log = hookedLog{from.log, func() {
		listed := []domain.ErasedValue{{Stream: "link-menu", Name: "url"}}
		from.log.WriteStream(eventstore.ErasureStream, domain.ValuesErased{Code: "menu", Values: listed})
		from.log.Write("later", domain.LinkCreated{Code: "later"})
	}}
	var out bytes.Buffer
	_, err := Write(t.Context(), &out, source, time.Now(), nil)
	check(t, err)
	file, err := read(t, out.Bytes())
	check(t, err)
	if file.Events != 6 {
		t.Errorf("the backup has %d events, want the five and the erasure", file.Events)
	}

	into := empty(t)
	into.log.Store = erasure.Mask(into.log.Store)
	_, err = file.Restore(t.Context(), into.target(), time.Now(), nil)
	check(t, err)
	link, err := eventstore.LoadLink(t.Context(), into.log, "menu")
	if err != nil || link.URL != "" || !link.Exists() {
		t.Errorf("the restored link is %+v, %v", link, err)
	}
}

func TestALogWithAnUnlistedBlankIsNotBackedUp(t *testing.T) {
	from := filled(t)
	record, _, err := eventstore.ReadFirst(t.Context(), from.log, "link-menu")
	check(t, err)
	store, _ := from.log.Store.(eventstore.Overwriter)
	digests := map[eventstore.PrivateName]eventstore.Digest{"url": {}}
	blanking := eventstore.Blanking{At: record.Bookmark(), Digests: digests}
	check(t, store.Overwrite(t.Context(), []eventstore.Blanking{blanking}))
	_, err = Write(t.Context(), new(bytes.Buffer), from.source(), time.Now(), nil)
	if !errors.Is(err, eventstore.ErrUnlistedBlank) {
		t.Errorf("got %v", err)
	}
}

func TestARestoreResumesOnlyUnderTheKeyThatItBeganWith(t *testing.T) {
	file, into := backUp(t, filled(t)), empty(t)
	target := into.target()
	target.Keys.Sealing = "first"
	target.afterLog = func(context.Context) error { return context.Canceled }
	if _, err := file.Restore(t.Context(), target, time.Now(), nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	target.afterLog = nil
	for _, target.Keys.Sealing = range []domain.EncryptionKeyID{"", "second"} {
		if _, err := file.Restore(t.Context(), target, time.Now(), nil); !errors.Is(err, errOtherData) {
			t.Errorf("under the key %q: %v", target.Keys.Sealing, err)
		}
	}
	target.Keys.Sealing = "first"
	_, err := file.Restore(t.Context(), target, time.Now(), nil)
	check(t, err)
}
