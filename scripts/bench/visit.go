//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
)

const (
	browser = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 " +
		"(KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36"
	// visitors is how many requests are under way at once.
	visitors = 64
)

// newClient uses no proxy and never follows a redirect.
func newClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: visitors, IdleConnTimeout: 30 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type answer struct {
	status   int
	location domain.Destination
	body     []byte
}

func send(ctx context.Context, client *http.Client, method, url, key string, body io.Reader) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("User-Agent", browser)
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
		request.Header.Set("Content-Type", "application/json")
	}
	return exchange(client, request)
}

func exchange(client *http.Client, request *http.Request) (answer, error) {
	response, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, domain.Destination(response.Header.Get("Location")), text}, err
}

func answers(ctx context.Context, url string, status int) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	client := newClient()
	defer client.CloseIdleConnections()
	got, err := send(ctx, client, http.MethodGet, url, "", nil)
	return err == nil && got.status == status
}

func listening(ctx context.Context, address string) bool {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	return err == nil && conn.Close() == nil
}

func (p *product) visit(ctx context.Context, code domain.Code) (answer, error) {
	return send(ctx, p.client, http.MethodGet, p.url+"/"+string(code), "", nil)
}

// warm visits each seeded link once and checks where it leads. Then it waits for those clicks to be stored.
func (p *product) warm(ctx context.Context, links int, worker *product) error {
	defer noteIfSlow(fmt.Sprintf("visiting %d links", links), time.Now())
	group, visiting := errgroup.WithContext(ctx)
	for first := range visitors {
		group.Go(func() error {
			for link := first; link < links; link += visitors {
				got, err := p.visit(visiting, codeOf(link))
				if err != nil {
					return err
				}
				if got.status != http.StatusFound || got.location != destinationOf(link) {
					return fmt.Errorf(
						"/%s answered %d %q, not 302 %q", codeOf(link), got.status, got.location, destinationOf(link),
					)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return p.drain(ctx, worker)
}
