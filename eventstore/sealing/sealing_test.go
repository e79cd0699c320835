package sealing

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func ringOf(t *testing.T, keys ...string) *Keyring {
	t.Helper()
	return must(ReadKeyring(save(t, strings.Join(keys, "\n"))))
}

func sealerOf(t *testing.T, keys ...string) *Sealer {
	t.Helper()
	return must(NewSealer(ringOf(t, keys...), domain.Encryption{}))
}

func TestAKeyFileIsReadHoweverItWasSaved(t *testing.T) {
	key := NewKey()
	want := ringOf(t, key).IDs()
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(key + "\r\n"))
	for _, text := range []string{key + "\n", "\ufeff" + key + "\r\n", utf16, "# ours\n\n  " + key + " \n\n"} {
		if got := must(ReadKeyring(save(t, text))).IDs(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q has the keys %s", text, got)
		}
	}
	for text, complaint := range map[string]string{
		"":                            "holds no key",
		key[:len(key)-1]:              "line 1 of",
		key + "\n" + key + key:        "line 2 of",
		strings.Repeat("\n", 100_000): "no file of keys",
	} {
		_, err := ReadKeyring(save(t, text))
		if err == nil || !strings.Contains(err.Error(), complaint) || strings.Contains(err.Error(), key[30:50]) {
			t.Errorf("got %v, want %q", err, complaint)
		}
	}
}

func TestTheNewestKeySealsWhereverTheFileHasIt(t *testing.T) {
	older, newer := NewKey(), NewKey()
	olderID, newerID := ringOf(t, older).IDs()[0], ringOf(t, newer).IDs()[0]
	before := domain.Encryption{}.SealedWith(olderID)
	restored := before.SealedWith(olderID, newerID).SealedWith(newerID)
	for _, ring := range []*Keyring{ringOf(t, older, newer), ringOf(t, newer, older)} {
		if s := must(NewSealer(ring, before)); s.KeyID() != newerID || s.ConcealingKeyID() != olderID {
			t.Errorf("after a rotation it seals with %s and conceals with %s", s.KeyID(), s.ConcealingKeyID())
		}
		if s := must(NewSealer(ring, restored)); s.KeyID() != newerID {
			t.Error("a retired key was taken up again")
		}
	}
	three := ringOf(t, older, NewKey(), newer)
	fromOldBackup := before.Evolve(domain.Fact{Event: domain.SealedWithOnly(newerID, three.IDs())})
	if must(NewSealer(three, fromOldBackup)).KeyID() != newerID || fromOldBackup.Adopt(three.IDs()) != nil {
		t.Error("a key that the restore passed over was taken to be new")
	}
	for _, ring := range []*Keyring{nil, ringOf(t, newer)} {
		if _, err := NewSealer(ring, before); !errors.Is(err, ErrKeyMissing) {
			t.Errorf("without the log's key: %v", err)
		}
	}
}

func TestASealedLogGivesTheSameEventsAndHashes(t *testing.T) {
	stored := testlog.New(t)
	log := stored
	log.Store = sealerOf(t, NewKey()).Wrap(stored.Store)
	created := testlog.Created("menu")
	created.Title = "<Crème> \"brûlée\" \u2028 " + sealedStart + `,"value":"`
	records := testlog.Encode(t, "link-menu", eventstore.NoStream, created, testlog.Blocked(), domain.LinkDisabled{})
	must(log.Append(t.Context(), "link-menu", eventstore.NoStream, records...))
	for i, got := range log.All(eventstore.Position{}) {
		if !bytes.Equal(got.Private, records[i].Private) {
			t.Errorf("%s came back as %s", records[i].Private, got.Private)
		}
	}
	for _, record := range stored.All(eventstore.Position{})[:2] {
		_, err := eventstore.Decode(record)
		if !errors.Is(err, eventstore.ErrSealed) || bytes.Contains(record.Private, []byte(`"value"`)) {
			t.Errorf("the store has %s, which decodes with %v", record.Private, err)
		}
	}
}

func TestASealedValueOpensOnlyInItsOwnPlace(t *testing.T) {
	s := sealerOf(t, NewKey())
	seal := func() eventstore.Record {
		return must(s.Seal(testlog.Encode(t, "link-menu", eventstore.NoStream, testlog.Created("menu"))[0]))
	}
	moved, renamed, flipped := seal(), seal(), seal()
	moved.Private = seal().Private
	swap := strings.NewReplacer(`"url"`, `"title"`, `"title"`, `"url"`)
	renamed.Private = []byte(swap.Replace(string(renamed.Private)))
	flipped.Private[len(flipped.Private)-10] ^= 1
	for name, record := range map[string]eventstore.Record{"moved": moved, "renamed": renamed, "flipped": flipped} {
		if _, err := eventstore.Decode(s.Open(record)); err == nil {
			t.Errorf("a value that was %s opens", name)
		}
	}
	if _, err := eventstore.Decode(sealerOf(t, NewKey()).Open(seal())); !errors.Is(err, eventstore.ErrSealed) {
		t.Errorf("with another key: %v", err)
	}
}

func TestAKeyThatIsAddedToTheFileOpensWithNoRestart(t *testing.T) {
	older, newer := NewKey(), NewKey()
	running := sealerOf(t, older)
	if err := os.WriteFile(running.ring.path, []byte(older+"\n"+newer), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := running.Reveal(sealerOf(t, newer).Conceal("sale")); text != "sale" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestALinksStateIsWholeOrAnError(t *testing.T) {
	s := sealerOf(t, NewKey())
	link := domain.Link{Code: "menu", URL: "secret", Title: "secret", ExternalID: "secret", Tags: []domain.Tag{"open"}}
	link.FallbackURL = "secret"
	link.Targets = []domain.Target{{When: domain.Condition{Country: "DE"}, URL: "secret"}}
	text := must(s.MarshalLink(link))
	if got := must(s.UnmarshalLink(text)); bytes.Contains(text, []byte("secret")) || !reflect.DeepEqual(got, link) {
		t.Errorf("%s gives %+v", text, got)
	}
	var none *Sealer
	if _, err := none.UnmarshalLink(text); !errors.Is(err, ErrKeyMissing) {
		t.Errorf("with no key: %v", err)
	}
	if _, err := s.UnmarshalLink(bytes.Replace(text, []byte("menu"), []byte("shop"), 1)); err == nil {
		t.Error("one link's destination opens as another's")
	}
}
