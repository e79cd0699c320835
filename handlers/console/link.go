package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
)

type linkData struct {
	domain.Link
	// Can says which forms and buttons the page has.
	Can   domain.LinkActions
	Stats *statsData
	// Teams are those to which the caller can give it.
	Teams []option
	// VisitsUsed counts those taken under its limit.
	VisitsUsed int
	Trial      *trial
	historyPart
}

func (s *server) showLink(ctx context.Context, r *request, code domain.Code) (reply, error) {
	link, err := s.Queries.Link(ctx, r.caller, code)
	if err != nil {
		return nil, err
	}
	history, err := s.readHistory(ctx, r, link)
	if err != nil {
		return nil, err
	}
	data := linkData{Link: link, Can: r.caller.ActionsOn(link), historyPart: history}
	taken, err := s.Queries.VisitsTaken(ctx, r.caller, link)
	if err != nil {
		return nil, err
	}
	data.VisitsUsed = taken[code]
	data.Trial = r.tryVisit(link, time.Now())
	data.Appeals = slices.Clone(link.Appeals)
	slices.Reverse(data.Appeals)
	if data.Can.Transfer {
		isOwner := func(team option) bool { return team.Value == string(link.Owner) }
		data.Teams = slices.DeleteFunc(s.teamChoices(ctx, r, domain.TeamEditor), isOwner)
	}
	if r.caller.SeesStatsOf(link.Owner) {
		data.Stats = s.linkStats(ctx, r, code)
	}
	return page{
		view: "link", Title: s.linkName(code), Section: "/links", Data: data,
		forms: formValues{"edit": editForm(link, r.zone)}, subjects: []subject{linkSubject(link)},
	}, nil
}

// BlockChoices are what a reviewer can lift. Among several blocks, none is chosen beforehand.
// The choice of all names each one, so that it leaves alone a block made after the page was shown.
func (d linkData) BlockChoices() []option {
	var choices []option
	var ids []string
	for _, block := range d.Blocks {
		label := fmt.Sprintf("%s: %.60s", capitalise(string(block.Ground)), block.Reason)
		choices = append(choices, option{Value: string(block.ID), Label: label})
		ids = append(ids, string(block.ID))
	}
	if len(choices) < 2 {
		return choices
	}
	all := option{Value: strings.Join(ids, " "), Label: fmt.Sprintf("All %d blocks", len(ids))}
	return slices.Concat([]option{{Label: "Choose a block"}}, choices, []option{all})
}
