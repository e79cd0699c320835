package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"

	"linkledger/internal/datadir/adminkey"
)

// connection holds the flags of every command that goes through the API.
type connection struct {
	Server  string `default:"${server}" env:"LINKLEDGER_SERVER" placeholder:"URL" group:"Connection" help:"The server's address (default ${default})."`
	Key     string `env:"LINKLEDGER_KEY" placeholder:"KEY" group:"Connection" help:"API key (default: LINKLEDGER_ADMIN_KEY, or the key that a local server saved)."`
	DataDir string `default:"${data_dir}" env:"LINKLEDGER_DATA_DIR" placeholder:"DIR" group:"Connection" help:"A local server's data folder, in which to look for its saved key."`
	JSON    bool   `name:"json" help:"Print JSON, as the API gives it."`

	IdempotencyKey string `placeholder:"KEY" group:"Connection" help:"Running a command again with this key records nothing more (default: a new key each run)."`
}

// ProvideClient is found by kong, by its prefix. It lets the Run method of a command that embeds a connection, or of
// any of its subcommands, take a client.
func (c connection) ProvideClient(term terminal) client { return client{connection: c, term: term} }

// newRequest adds the server's address and the key to a call.
func (c connection) newRequest(ctx context.Context, call call) (*http.Request, error) {
	if !strings.HasPrefix(c.Server, "http://") && !strings.HasPrefix(c.Server, "https://") {
		return nil, fmt.Errorf("--server must begin with http:// or https://, as in %s", defaultServer)
	}
	key := cmp.Or(c.Key, os.Getenv("LINKLEDGER_ADMIN_KEY"), string(adminkey.Find(c.Server, c.DataDir)))
	if key == "" && !call.public && !call.keyIsOptional {
		return nil, fmt.Errorf(
			"no API key for %s: pass --key or set LINKLEDGER_KEY, or start `linkledger serve`, which makes one",
			c.Server,
		)
	}
	var body bytes.Buffer
	if call.body != nil {
		if err := json.NewEncoder(&body).Encode(call.body); err != nil {
			return nil, err
		}
	}
	address := strings.TrimRight(c.Server, "/") + "/api/v1" + call.path
	request, err := http.NewRequestWithContext(ctx, call.method, address, &body)
	if err != nil {
		return nil, fmt.Errorf("--server: %w", err)
	}
	request.URL.RawQuery = call.query.Encode()
	if key != "" && !call.public {
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(key))
	}
	request.Header.Set("Content-Type", "application/json")
	if call.idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", call.idempotencyKey)
	}
	return request, nil
}
