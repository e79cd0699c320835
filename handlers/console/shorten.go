package console

import (
	"context"
	"encoding/json"

	"linkledger/wire"
)

// shortenPath is the front page where anonymous links are allowed.
const shortenPath = "/shorten"

// showShorten puts a new challenge into the page, whose script solves it.
func (s *server) showShorten(context.Context, *request) (reply, error) {
	challenge, err := s.Commands.NewChallenge()
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(challenge)
	return page{view: "shorten", Title: "Shorten a link", Alone: true, Data: string(text)}, err
}

func (s *server) shorten(ctx context.Context, r *request) (reply, error) {
	if err := s.Anonymous.Take(ctx, s.Gate.Address(r.Request)); err != nil {
		return nil, err
	}
	url, remark := r.form.destination("url")
	input := wire.Shorten{
		CreateLink: wire.CreateLink{URL: url, IdempotencyKey: r.form.get(tokenField)},
		Challenge:  r.form.get("solution"),
	}
	link, key, err := s.Commands.CreateAnonymous(ctx, input)
	made := notice{
		Text:     "Your link is ready." + remark + " Signing in with its manage key lets you delete it, or appeal.",
		ShortURL: s.shortURL(link.Code),
		Key:      key,
	}
	if key == "" {
		made.Text = sentBefore + "A manage key is shown only once."
	}
	return redirect{path: shortenPath, notice: made}, err
}
