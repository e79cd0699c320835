package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

// decodeObject reads valid JSON into a struct, by its json tags. Unlike json.Unmarshal, it refuses a field that is
// unknown, repeated or in the wrong case, and its errors name the field and say what it takes.
func decodeObject[T any](text []byte, into *T) error {
	fields := fieldsOf(reflect.ValueOf(into).Elem())
	if err := splitObject(text, fields); err != nil {
		return err
	}
	for _, f := range fields {
		if f.emptyIsUnset && string(f.text) == `""` {
			f.text = nil
		}
		if err := f.decode(); err != nil {
			return err
		}
	}
	return nil
}

// A field is one field of the struct that is being filled.
type field struct {
	name  string
	value reflect.Value
	// emptyIsUnset comes from the tag empty:"unset", and lets a field that is not a text be sent as "". An empty string
	// may be an unset variable, so a field must not have the tag if a request does more without it, as with a dry run.
	emptyIsUnset bool
	// text is the JSON that was sent for it, or nil.
	text []byte
}

// fieldsOf lists a struct's JSON fields in order, with those of the structs that it embeds.
func fieldsOf(object reflect.Value) []field {
	const usualFields = 20
	return appendFields(make([]field, 0, usualFields), object)
}

func appendFields(fields []field, object reflect.Value) []field {
	for i := range object.NumField() {
		declared, value := object.Type().Field(i), object.Field(i)
		name, _, _ := strings.Cut(declared.Tag.Get("json"), ",")
		if declared.Anonymous {
			fields = appendFields(fields, value)
		} else if name != "-" {
			fields = append(fields, field{name: name, value: value, emptyIsUnset: declared.Tag.Get("empty") == "unset"})
		}
	}
	return fields
}

// newDecoder reads, without an error, whatever json.Valid accepts.
func newDecoder(in io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(in, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// nextValue gives the next value of a decoder that reads the valid JSON in text. It is a part of text, not a copy.
func nextValue(decoder *jsontext.Decoder, text []byte) []byte {
	value, _ := decoder.ReadValue()
	end := int(decoder.InputOffset())
	return text[end-len(value) : end]
}

// splitObject gives each field its text.
func splitObject(text []byte, fields []field) error {
	decoder := newDecoder(bytes.NewBuffer(text))
	if open, _ := decoder.ReadToken(); open.Kind() != '{' {
		return malformed("", "expected a JSON object")
	}
	for decoder.PeekKind() == '"' {
		token, _ := decoder.ReadToken()
		name := token.String()
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return unknown("field", name, wire.Map(fields, func(f field) string { return f.name }))
		}
		if fields[i].text != nil {
			return malformed(name, fmt.Sprintf("the field %q is given twice", name))
		}
		fields[i].text = nextValue(decoder, text)
	}
	return nil
}

// decode sets the field's value from its text. Null sets the zero value, and an absent field is left as it was.
func (f field) decode() (err error) {
	switch value := f.value.Addr().Interface().(type) {
	case *time.Time:
		*value, err = f.time()
	case *wire.Optional[time.Time]:
		value.Given = f.text != nil
		value.Value, err = f.time()
	case **domain.BlockID:
		*value, err = f.blockID()
	case *bulkItems:
		*value, err = f.bulkItems()
	case *[]wire.ImportBlock:
		*value, err = decodeArray[wire.ImportBlock](f)
	case *[]wire.Target:
		*value, err = f.targets()
	case *wire.Optional[[]wire.Target]:
		value.Given = f.text != nil
		value.Value, err = f.targets()
	case *domain.TraitsText:
		if f.isGiven() {
			err = inside(f.name, decodeObject(f.text, value))
		}
	default:
		if f.text == nil {
			return nil
		}
		f.value.SetZero()
		if json.Unmarshal(f.text, value) != nil {
			return f.mistyped(describe(f.value.Type()))
		}
	}
	return err
}

// isGiven reports whether the field is there, and not null.
func (f field) isGiven() bool { return f.text != nil && string(f.text) != "null" }

// targets refuses a misspelt condition as strictly as any other field. Ignoring it would send the wrong visitors there.
func (f field) targets() ([]wire.Target, error) {
	if !f.isGiven() {
		return nil, nil
	}
	items, err := f.splitArray()
	targets, faults := decodeEach[wire.Target](items)
	for i, fault := range faults {
		if fault != nil {
			return nil, inside(fmt.Sprintf("%s[%d]", f.name, i), fault)
		}
	}
	return targets, err
}

// inside makes the fault of an object name the field that the object is in.
func inside(outer string, err error) error {
	fault, isProblem := errors.AsType[*problem.Problem](err)
	if !isProblem {
		return err
	}
	fault.Field = strings.TrimSuffix(outer+"."+fault.Field, ".")
	fault.Detail = "in " + outer + ", " + fault.Detail
	return fault
}

// optionalString gives nil for a field that is absent or null.
func (f field) optionalString(expected string) (*string, error) {
	var text *string
	if f.text != nil && json.Unmarshal(f.text, &text) != nil {
		return nil, f.mistyped(expected)
	}
	return text, nil
}

func (f field) time() (time.Time, error) {
	text, err := f.optionalString("a string holding an RFC 3339 time")
	if text == nil {
		return time.Time{}, err
	}
	return domain.ParseTime(f.name, *text)
}

// blockID refuses an empty ID. That is most likely an unset variable, and must not be taken to mean every block.
func (f field) blockID() (*domain.BlockID, error) {
	text, err := f.optionalString("a string")
	if text != nil && *text == "" {
		return nil, domain.InvalidValue(f.name, "must not be empty; name a block, or leave it out")
	}
	return (*domain.BlockID)(text), err
}

func (f field) mistyped(expected string) error {
	return problem.New(http.StatusBadRequest, "field-mistyped", f.name, f.name+" must be "+expected)
}

// describe says what JSON a type takes.
func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.Struct: // A wire.Optional, whose first field is its value.
		return describe(t.Field(0).Type)
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Slice:
		return "an array of strings"
	default:
		return "a string"
	}
}
