package feed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const maxBytes = 64 << 20

var errTooLarge = fmt.Errorf("is larger than %d MiB", maxBytes>>20)

// A source is where one feed comes from. Its location can hold a key, so neither its name nor its errors show it.
type source interface {
	name() string
	read(ctx context.Context) ([]byte, error)
	// gap gives the least time between two reads, for a feed that is loaded once in each interval.
	gap(interval time.Duration) time.Duration
}

func newSource(location string, config Config) source {
	location = strings.TrimSpace(location)
	if strings.Contains(location, "://") {
		return download{url: location, urlhausKey: strings.TrimSpace(config.URLhausKey), transport: config.transport}
	}
	return file(location)
}

// A file is a source given by its path.
type file string

// name is the file's own, unless the path looks like a URL whose scheme was forgotten: then it is the host.
func (f file) name() string {
	path, _, _ := strings.Cut(string(f), "?")
	first, _, _ := strings.Cut(path, "/")
	looksLikeHost := !filepath.IsAbs(path) && !strings.HasPrefix(first, ".") && strings.ContainsAny(first, ".:@")
	if looksLikeHost {
		return download{url: "//" + first}.name()
	}
	return filepath.Base(path)
}

func (file) gap(time.Duration) time.Duration { return 0 }

func (f file) read(context.Context) ([]byte, error) {
	content, err := readFile(string(f))
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathError.Err
	}
	return content, err
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// Opening a pipe could wait for ever.
	if !info.Mode().IsRegular() {
		return nil, errors.New("is not a regular file")
	}
	opened, err := os.Open(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	return readBounded(opened)
}

func readBounded(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(content) > maxBytes {
		return nil, errTooLarge
	}
	return content, err
}
