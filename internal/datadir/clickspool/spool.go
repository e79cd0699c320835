// Package clickspool keeps on disk the clicks that a process could not publish before it stopped.
package clickspool

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/datadir"
	"linkledger/internal/datadir/atomicfile"
)

const extension = ".clicks"

// A Spool is one log's unpublished batches, a file for each. Any number of processes may share it with no lock:
// a file appears only when it is whole, and a batch that two of them publish counts once.
type Spool struct {
	dir string
}

// New gives a log's spool in a data folder. Each log has a folder of its own there, so none can take another's
// clicks. Nothing is made on disk until there is something to keep.
func New(dataDir string, log domain.LogID) Spool {
	return Spool{dir: filepath.Join(datadir.Dir(dataDir).UnsentClicks(), "log-"+url.QueryEscape(string(log)))}
}

// Dir is where the batches are kept.
func (s Spool) Dir() string { return s.dir }

// Keep returns once the batches are on disk.
func (s Spool) Keep(batches []clicks.Batch) error {
	for _, batch := range batches {
		if err := atomicfile.Write(filepath.Join(s.dir, rand.Text()+extension), batch); err != nil {
			return err
		}
	}
	return nil
}

// Waiting counts the batches.
func (s Spool) Waiting() (int, error) {
	names, err := s.names()
	return len(names), err
}

// HoldsClicks is a clicks.Backlog.
func (s Spool) HoldsClicks(context.Context) bool {
	waiting, err := s.Waiting()
	return err != nil || waiting > 0
}

func (s Spool) names() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), extension) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Publish passes on every batch, and deletes each once the publisher has it. It stops at the first failure.
func (s Spool) Publish(ctx context.Context, publisher message.Publisher) error {
	names, err := s.names()
	if err != nil {
		return err
	}
	for _, name := range names {
		err := s.publish(ctx, publisher, name)
		// A file that has gone was published by another process.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (s Spool) publish(ctx context.Context, publisher message.Publisher, name string) error {
	path := filepath.Clean(filepath.Join(s.dir, name))
	batch, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := publisher.Publish(clicks.Topic, message.NewMessageWithContext(ctx, name, batch)); err != nil {
		return err
	}
	return os.Remove(path)
}
