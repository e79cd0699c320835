package cli

import (
	"context"
	"encoding/json"
)

// A printer shows an answer to a person.
type printer[T any] func(terminal, T)

// run makes a call and prints its answer.
func run[T any](ctx context.Context, api client, call call, forPeople printer[T]) error {
	answer, err := api.sendOnce(ctx, call)
	if err != nil {
		return err
	}
	return show(api.term, api.JSON, answer, forPeople)
}

// runOnLink is run for a call whose path is under that of a link.
func runOnLink[T any](ctx context.Context, api client, link string, call call, forPeople printer[T]) error {
	path, err := linkPath(ctx, api, link)
	if err != nil {
		return err
	}
	call.path = path + call.path
	return run(ctx, api, call, forPeople)
}

// noLimit asks runList for every item.
const noLimit = 0

// runList reads up to limit items of a list, and prints them as one page.
func runList[T any](ctx context.Context, api client, list call, limit int, forPeople printer[T]) error {
	answer, err := api.sendForList(ctx, list, limit)
	if err != nil {
		return err
	}
	return show(api.term, api.JSON, answer, forPeople)
}

// show prints an answer, either whole as JSON or for people.
func show[T any](term terminal, asJSON bool, answer json.RawMessage, forPeople printer[T]) error {
	if asJSON {
		return printJSON(term.out, answer)
	}
	value, err := decode[T](answer)
	if err == nil {
		forPeople(term, value)
	}
	return err
}
