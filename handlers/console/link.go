package console

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"linkledger/domain"
)

// historyLength is how many events a link's page shows at once.
const historyLength = 50

type linkData struct {
	domain.Link
	// Can says which forms and buttons the page has.
	Can      domain.LinkActions
	Stats    *statsData
	Timeline []event
	// Earlier is the revision before which there are more events, if there are.
	Earlier string
}

func (s *server) showLink(ctx context.Context, r *request, code domain.Code) (reply, error) {
	link, err := s.Queries.Link(ctx, r.caller, code)
	if err != nil {
		return nil, err
	}
	end := link.Revision + 1
	if before, err := strconv.ParseUint(r.parameter("before"), 10, 31); err == nil {
		end = min(end, domain.Revision(before))
	}
	entries, err := s.Queries.HistoryBefore(ctx, r.caller, code, end, historyLength)
	if err != nil {
		return nil, err
	}
	data := linkData{Link: link, Can: r.caller.ActionsOn(link), Timeline: timeline(entries, r.zone)}
	data.Appeals = slices.Clone(link.Appeals)
	slices.Reverse(data.Appeals)
	if len(entries) > 0 && entries[0].Revision > 0 {
		data.Earlier = strconv.Itoa(int(entries[0].Revision))
	}
	if r.caller.SeesStatsOf(link.Owner) {
		data.Stats = s.linkStats(ctx, r, code)
	}
	return page{
		view: "link", Title: string(code), Section: "/links", Data: data,
		forms: formValues{"edit": withShown(linkFields(link, r.zone))}, subjects: []subject{linkSubject(link)},
	}, nil
}

// BlockChoices are what a reviewer can lift. Among several blocks, none is chosen beforehand.
// The choice of all names each one, so that it leaves alone a block made after the page was shown.
func (d linkData) BlockChoices() []option {
	var choices []option
	var ids []string
	for _, block := range d.Blocks {
		label := fmt.Sprintf("%s: %.60s", words(string(block.Ground)), block.Reason)
		choices = append(choices, option{Value: string(block.ID), Label: label})
		ids = append(ids, string(block.ID))
	}
	if len(choices) < 2 {
		return choices
	}
	all := option{Value: strings.Join(ids, " "), Label: fmt.Sprintf("All %d blocks", len(ids))}
	return slices.Concat([]option{{Label: "Choose a block"}}, choices, []option{all})
}
