package eventstore

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"

	fastjson "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A blank is what an erasure leaves of a private value: its digest, as a JSON string in base64. That is shorter than
// any value with its salt, so a store can write it over the value without moving anything.

// ErrUnlistedBlank means that a value is gone though no erasure says so. That is damage.
var ErrUnlistedBlank = errors.New("is blank, and no erasure lists it")

// UnmarshalJSONFrom reads a value or a blank.
func (v *PrivateValue) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		v.Blank = new(Digest)
		return fastjson.UnmarshalDecode(decoder, (*[len(Digest{})]byte)(v.Blank))
	}
	type fields PrivateValue
	return fastjson.UnmarshalDecode(decoder, (*fields)(v))
}

// WithBlanks gives a record's private part with some of its values replaced by their digests.
func WithBlanks(private []byte, digests map[PrivateName]Digest) ([]byte, error) {
	var values map[PrivateName]json.RawMessage
	if err := json.Unmarshal(private, &values); err != nil {
		return nil, err
	}
	for name, digest := range digests {
		if _, present := values[name]; present {
			values[name] = []byte(`"` + base64.StdEncoding.EncodeToString(digest[:]) + `"`)
		}
	}
	return json.Marshal(values)
}

// A Blanking says which values of one stored event give way to their digests.
type Blanking struct {
	At      Bookmark
	Digests map[PrivateName]Digest
}

// An Overwriter is a store that can destroy private values. It is safe to repeat.
type Overwriter interface {
	Overwrite(ctx context.Context, blankings []Blanking) error
}
