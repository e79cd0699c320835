package commands

// firstError lets a command parse all of its fields and then report the first that is bad.
type firstError struct {
	err error
}

func (f *firstError) keep(err error) {
	if f.err == nil {
		f.err = err
	}
}

func parse[In, Out any](first *firstError, parser func(In) (Out, error), input In) Out {
	value, err := parser(input)
	first.keep(err)
	return value
}

// parseGiven parses a field that may be absent.
func parseGiven[In, Out any](first *firstError, parser func(In) (Out, error), input *In) *Out {
	if input == nil {
		return nil
	}
	return new(parse(first, parser, *input))
}
