package console

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

// A reply is a page, a redirect or a file.
type reply interface {
	send(s *server, r *request) (status int)
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) int {
	problem.SetHeaders(w.Header(), status)
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // It fails only if the client has gone.
	return status
}

// A notice says, once, what a form did.
type notice struct {
	Text string
	// Key is a new one, which can never be shown again.
	Key domain.APIKey `json:",omitempty"`
	// Secret is a webhook's new one, which is not shown again.
	Secret domain.WebhookSecret `json:",omitempty"`
	// IsWarning means that the form was carried out, but what it tried did not succeed.
	IsWarning bool `json:",omitempty"`
	// ShortURL is that of a new anonymous link.
	ShortURL string `json:",omitempty"`
}

// A redirect leads to a path under the console's root.
type redirect struct {
	path   string
	notice notice
	// onRepeat is what remains to be said if the form had been sent before.
	onRepeat string
}

// done leads to a page after a form has succeeded, and says there what it did.
func done(path, text string) redirect { return redirect{path: path, notice: notice{Text: text}} }

func (to redirect) send(s *server, r *request) int {
	if to.notice != (notice{}) {
		putCookie(s.cookies, r, noticeCookie, to.notice, time.Now().Add(time.Minute))
	}
	problem.SetHeaders(r.writer.Header(), http.StatusSeeOther)
	r.writer.Header().Set("Location", s.root+cmp.Or(to.path, "/"))
	r.writer.WriteHeader(http.StatusSeeOther)
	return http.StatusSeeOther
}

// A file is an image or a download.
type file struct {
	name, contentType string
	body              []byte
	// stream, if set, writes what follows body. It is for a file that is too large to hold in memory.
	stream func(io.Writer) error
}

func (f file) send(_ *server, r *request) int {
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": f.name})
	r.writer.Header().Set("Content-Disposition", disposition)
	status := write(r.writer, http.StatusOK, f.contentType, f.body)
	if f.stream != nil {
		problem.StreamBody(r.writer, f.stream)
	}
	return status
}
