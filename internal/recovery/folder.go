package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/datadir/adminkey"
	"linkledger/internal/datadir/atomicfile"
)

// folderFile holds a data folder's label and mark.
const folderFile = "served-log.json"

type folderRecord struct {
	Label
	// Mark is a Bookmark's text.
	Mark string `json:"mark"`
}

// Folder gives a data folder as a store. It need not exist.
func Folder(dir string) Store {
	keepMark := func(label Label, at eventstore.Bookmark) error {
		return writeFolderRecord(dir, folderRecord{Label: label, Mark: at.Text()})
	}
	return Store{
		Kind: DataFolder, Place: dir, Shared: true,
		inspect:  func(context.Context, []domain.Epoch) (Contents, error) { return inspectFolder(dir) },
		label:    func(_ context.Context, label Label) error { return keepMark(label, eventstore.Bookmark{}) },
		keepMark: keepMark,
	}
}

func inspectFolder(dir string) (Contents, error) {
	path := filepath.Join(dir, folderFile)
	text, err := os.ReadFile(path) //nolint:gosec // The operator's own folder.
	if errors.Is(err, fs.ErrNotExist) {
		_, err := os.Stat(adminkey.Path(dir))
		return Contents{HasAdminKey: err == nil}, nil
	}
	if err != nil {
		return Contents{}, err
	}
	var record folderRecord
	var at eventstore.Bookmark
	if err = json.Unmarshal(text, &record); err == nil {
		at, err = eventstore.ParseBookmark(record.Mark)
	}
	if err != nil {
		return Contents{}, fmt.Errorf("%s is damaged; delete it, and it is written again", path)
	}
	return Contents{Label: record.Label, Marks: []eventstore.Mark{{Epoch: record.Epoch, Bookmark: at}}}, nil
}

func writeFolderRecord(dir string, record folderRecord) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, folderFile), text)
}
