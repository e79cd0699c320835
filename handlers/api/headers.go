package api

import (
	"strconv"
	"strings"

	"linkledger/domain"
)

// idempotencyKey reads the header, with or without the quotes that its specification asks for.
func (r request) idempotencyKey() (string, error) {
	values := r.Header.Values("Idempotency-Key")
	if len(values) == 0 {
		return "", nil
	}
	key := values[0]
	if unquoted, err := strconv.Unquote(key); err == nil && strings.HasPrefix(key, `"`) {
		key = unquoted
	}
	if key == "" || len(values) > 1 {
		return "", malformed("Idempotency-Key", "Idempotency-Key must be given once, and not be empty")
	}
	return key, nil
}

// etagOf gives the ETag of a link at a revision.
func etagOf(revision domain.Revision) string {
	return `"` + strconv.FormatInt(int64(revision), 10) + `"`
}

// ifMatch gives the revisions that If-Match accepts, or nil for any. A tag that we never gave out matches none.
func (r request) ifMatch() []domain.Revision {
	header := strings.Join(r.Header.Values("If-Match"), ",")
	if header == "" || header == "*" {
		return nil
	}
	revisions := []domain.Revision{}
	for tag := range strings.SplitSeq(header, ",") {
		// A proxy that compresses marks tags as weak; they still name the revision.
		tag = strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`)
		if revision, err := strconv.ParseInt(tag, 10, 64); err == nil {
			revisions = append(revisions, domain.Revision(revision))
		}
	}
	return revisions
}
