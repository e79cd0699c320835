package console

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

// maxBatch bounds how many cases one form decides.
const maxBatch = 4 * pageSize

var errBatchSize = &domain.Refusal{
	Kind:    domain.Invalid,
	Cause:   "required",
	Message: fmt.Sprintf("tick the cases to decide, up to %d", maxBatch),
}

// A decider gives the form's decision to the reports or the appeal of one case. It says how many later reports on that
// link are still open.
type decider func(ctx context.Context, r *request, ids string) (stillOpen int, err error)

// decideBatch decides each ticked case on its own. A tick box holds a link's code, a colon, and the IDs to decide.
func (s *server) decideBatch(decide decider) handler {
	return func(ctx context.Context, r *request) (reply, error) {
		// Each command would refuse too, but the caller should get one 403, and not a list of cases left undecided.
		if err := r.caller.MayModerate(); err != nil {
			return nil, err
		}
		ticked := r.form.list("case")
		if len(ticked) == 0 || len(ticked) > maxBatch {
			return nil, errBatchSize
		}
		var failures []error
		var blocked, reportedAgain []string
		for _, value := range ticked {
			code, ids, _ := strings.Cut(value, ":")
			name := s.linkName(domain.Code(code))
			stillOpen, err := decide(ctx, r, ids)
			if stillOpen > 0 {
				reportedAgain = append(reportedAgain, name)
			}
			if err != nil {
				failure := problem.From(err)
				if r.form.values.Has(failure.Field) {
					return nil, err // A field of the form is wrong, and so it is for every case.
				}
				failures = append(failures, conflict("not decided: %.100s, since %s", name, failure.Detail))
			} else if s.isBlocked(ctx, r, domain.Code(code)) {
				blocked = append(blocked, name)
			}
		}
		summary := count(len(ticked)-len(failures), "case") + " decided"
		if len(blocked) > 0 {
			summary += fmt.Sprintf(". Of those links, these are blocked: %.1000s", join(blocked))
		}
		if len(reportedAgain) > 0 {
			summary += fmt.Sprintf(". These have other reports, which are still open: %.1000s", join(reportedAgain))
		}
		if len(failures) > 0 {
			return nil, errors.Join(append(failures, conflict("%s", summary))...)
		}
		return done(r.pathAndQuery(), summary+"."), nil
	}
}

func (s *server) isBlocked(ctx context.Context, r *request, code domain.Code) bool {
	link, err := s.Queries.Link(ctx, r.caller, code)
	return err == nil && len(link.Blocks) > 0
}

func conflict(format string, args ...any) error {
	return &domain.Refusal{Kind: domain.Conflict, Message: fmt.Sprintf(format, args...)}
}
