package feed

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
)

var errBadZip = errors.New("is a zip archive that is damaged or cut off")

func isZip(content []byte) bool { return bytes.HasPrefix(content, []byte("PK\x03\x04")) }

// unzip gives the one file of a zip archive, and any other content as it is.
func unzip(content []byte) ([]byte, error) {
	if !isZip(content) {
		return content, nil
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, errBadZip
	}
	files := slices.DeleteFunc(archive.File, func(file *zip.File) bool { return file.Mode().IsDir() })
	if len(files) != 1 {
		return nil, fmt.Errorf("is a zip archive of %d files; it must hold one", len(files))
	}
	// The reader fails on a file that is longer than it claims to be, so this bounds what is read.
	if files[0].UncompressedSize64 > maxBytes {
		return nil, fmt.Errorf("%w when unzipped", errTooLarge)
	}
	opened, err := files[0].Open()
	if err != nil {
		return nil, errBadZip
	}
	defer opened.Close()
	unzipped, err := readBounded(opened)
	if err != nil {
		return nil, errBadZip
	}
	return unzipped, nil
}
