package reserve

import (
	"crypto/rand"
	"io"
	"os"
)

// writeRandom fills part of a file with bytes that no file system can compress.
func writeRandom(file *os.File, offset, length int64) error {
	_, err := io.CopyN(io.NewOffsetWriter(file, offset), rand.Reader, length)
	return err
}
