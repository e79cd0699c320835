package commands

import (
	"errors"

	"linkledger/wire"
)

// fieldErrors lets a command parse all of its fields, and then report every one that is bad, in order.
type fieldErrors struct {
	err error
}

func (f *fieldErrors) keep(err error) { f.err = errors.Join(f.err, err) }

func parse[In, Out any](faults *fieldErrors, parser func(In) (Out, error), input In) Out {
	value, err := parser(input)
	faults.keep(err)
	return value
}

// parseGiven parses a field that may be absent.
func parseGiven[In, Out any](faults *fieldErrors, parser func(In) (Out, error), input wire.Optional[In]) *Out {
	if !input.Given {
		return nil
	}
	return new(parse(faults, parser, input.Value))
}

// ifGiven gives the value of a field that needs no parsing, or nil if it is absent.
func ifGiven[T any](input wire.Optional[T]) *T {
	if !input.Given {
		return nil
	}
	return &input.Value
}
