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
)

const maxBytes = 64 << 20

var errTooLarge = fmt.Errorf("is larger than %d MiB", maxBytes>>20)

// A source is where one feed comes from. Its location can hold a key, so neither its name nor its errors show it.
type source interface {
	name() string
	load(ctx context.Context) (list, error)
}

func newSource(location string) source {
	location = strings.TrimSpace(location)
	if strings.Contains(location, "://") {
		return download(location)
	}
	return file(location)
}

// A file is a source given by its path.
type file string

func (f file) name() string {
	// It may be a URL whose scheme was forgotten.
	path, _, _ := strings.Cut(string(f), "?")
	return filepath.Base(path)
}

func (f file) load(context.Context) (list, error) {
	content, err := f.read()
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return list{}, err
	}
	return parse(content)
}

func (f file) read() ([]byte, error) {
	info, err := os.Stat(string(f))
	if err != nil {
		return nil, err
	}
	// Opening a pipe could wait for ever.
	if !info.Mode().IsRegular() {
		return nil, errors.New("is not a regular file")
	}
	opened, err := os.Open(string(f))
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
