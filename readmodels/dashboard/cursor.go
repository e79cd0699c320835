package dashboard

import (
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
)

// A cursor is the last item of a page. It holds no row number, so it outlives new links and rebuilds.
type cursor struct {
	createdAt int64
	key       string
}

// ErrBadCursor refuses a cursor that no list gave out.
var ErrBadCursor = domain.InvalidValue("cursor", "is not one that this list gave out; leave it out to start again")

func cursorAt(createdAt time.Time, key string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(strconv.FormatInt(createdAt.UnixMicro(), 10) + " " + key))
}

func parseCursor(text string) (cursor, error) {
	if text == "" {
		return cursor{}, nil
	}
	raw, decodeErr := base64.RawURLEncoding.DecodeString(text)
	micros, key, _ := strings.Cut(string(raw), " ")
	createdAt, numberErr := strconv.ParseInt(micros, 10, 64)
	if decodeErr != nil || numberErr != nil || !isItemKey(key) {
		return cursor{}, ErrBadCursor
	}
	return cursor{createdAt: createdAt, key: key}, nil
}

// isItemKey accepts a code or an ID, which may have a dot and more after it. It refuses bytes that a database would.
func isItemKey(key string) bool {
	first, _, _ := strings.Cut(key, ".")
	_, isCode := domain.ParseCode(first)
	return isCode && !strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' })
}

// CheckCursor gives ErrBadCursor for text that no list accepts as a cursor.
func CheckCursor(text string) error {
	_, err := parseCursor(text)
	return err
}
