package problem

import (
	"io"
	"net/http"
)

// StreamBody sends a body after its status has been written. It is too late for a problem then, so a failure breaks
// the connection, and the client cannot take what it has for the whole.
func StreamBody(w http.ResponseWriter, send func(io.Writer) error) {
	if err := send(w); err != nil {
		panic(http.ErrAbortHandler)
	}
}
