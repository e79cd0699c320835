package esdb

import (
	"bytes"
	"log"
	"log/slog"
	"strings"
	"testing"

	"linkledger/internal/testing/fakeesdb"
)

func TestBadConnectionStringsAreRefusedWithoutThePassword(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "must begin with",
		"admin:s3cret@127.0.0.1:1":          "must begin with",
		"http://admin:s3cret@127.0.0.1:1":   "must begin with",
		"esdb://admin:s3cret":               "must name hosts",
		"esdb://admin:s3cret@":              "must name hosts",
		"esdb://admin:s3cret@127.0.0.1:x":   "must name hosts",
		"esdb://127.0.0.1:65537":            "must name hosts",
		"esdb://[::1]:1":                    "must name hosts",
		"esdb://127.0.0.1:1,":               "must name hosts",
		"esdb://127.0.0.1:1/db":             "must name hosts",
		"esdb://admin:s3cret%@127.0.0.1:1":  "percent-encode",
		"esdb://admin:1?s3cret@127.0.0.1:1": "percent-encode",
		"esdb://admin:1/s3cret@127.0.0.1:1": "percent-encode",
		"esdb://admin@127.0.0.1:1":          "both a user name and a password",
		"esdb://:s3cret@127.0.0.1:1":        "both a user name and a password",

		"esdb://admin:s3cret@127.0.0.1:1?tls=false":   "never sent",
		"esdb://127.0.0.1:1?tls=false&userCertFile=a": "never sent",
		"esdb://admin:s3cret@127.0.0.1:1?tls=maybe":   "true or false",
		"esdb://127.0.0.1:1?tls=false;a=s3cret":       "name=value",
		"esdb://127.0.0.1:1?userCertFile=missing":     "userKeyFile",
		"esdb://127.0.0.1:1?keepAliveInterval=5":      "keepAliveInterval",
		"esdb://127.0.0.1:1?gossipTimeout=0":          "gossipTimeout",
		"esdb+discover://127.0.0.1:1,127.0.0.1:2":     "one host",
	} {
		_, err := configure(t.Context(), text, slog.New(slog.DiscardHandler))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
	if store, err := Open(t.Context(), "", slog.New(slog.DiscardHandler)); store != nil || err == nil {
		t.Errorf("Open = %v, %v", store, err)
	}
}

func TestCredentialsReachTheClient(t *testing.T) {
	config, err := configure(
		t.Context(), "esdb://admin:a%2Fb,c@d@127.0.0.1:1,127.0.0.1/", slog.New(slog.DiscardHandler),
	)
	if err != nil || config.Username != "admin" || config.Password != "a/b,c@d" || config.DisableTLS ||
		len(config.GossipSeeds) != 2 {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestEverySchemeConnects(t *testing.T) {
	server, store := start(t)
	head := write(t, store, menu, 0, 1)
	for _, scheme := range []string{"esdb+discover", "kurrentdb", "kurrentdb+discover"} {
		wantHead(t, open(t, scheme+"://"+server.Addr()+"?tls=false"), head)
	}
}

func TestNothingGoesToTheGlobalLog(t *testing.T) {
	var global, ours bytes.Buffer
	previous := log.Writer()
	log.SetOutput(&global)
	server := fakeesdb.Start(t)
	store, err := Open(t.Context(), server.URL()+"&connectionName=links", slog.New(slog.NewTextHandler(&ours, nil)))
	if err == nil {
		err = errorOf(store.Head(t.Context()))
		_ = store.Close()
	}
	log.SetOutput(previous)
	if err != nil || global.Len() > 0 || !strings.Contains(ours.String(), "connectionName") {
		t.Errorf("%v; the global log has %q and ours has %q", err, &global, &ours)
	}
}
