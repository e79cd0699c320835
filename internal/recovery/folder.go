package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/datadir"
	"linkledger/internal/datadir/atomicfile"
)

// A folderRecord holds a data folder's label and mark.
type folderRecord struct {
	Label
	// Mark is a Bookmark's text.
	Mark string `json:"mark"`
}

// Folder gives a data folder as a store. It need not exist.
func Folder(dir datadir.Dir) Store {
	saveMark := func(label Label, at eventstore.Bookmark) error {
		return writeFolderRecord(dir, folderRecord{Label: label, Mark: at.Text()})
	}
	return Store{
		Kind: DataFolder, Place: string(dir), Shared: true,
		inspect:  func(context.Context, []domain.Epoch) (Contents, error) { return inspectFolder(dir) },
		label:    func(_ context.Context, label Label) error { return saveMark(label, eventstore.Bookmark{}) },
		saveMark: saveMark,
	}
}

func inspectFolder(dir datadir.Dir) (Contents, error) {
	path := dir.ServedLog()
	text, err := os.ReadFile(path) //nolint:gosec // The operator's own folder.
	if errors.Is(err, fs.ErrNotExist) {
		_, err := os.Stat(dir.AdminKey())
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

func writeFolderRecord(dir datadir.Dir, record folderRecord) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return atomicfile.Write(dir.ServedLog(), text)
}
