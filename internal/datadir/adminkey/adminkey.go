// Package adminkey keeps the key that a first start makes, where the CLI can find it.
//
// The key is in the data folder, and nowhere else. For each local server's address, the user's configuration folder
// holds a signpost: a file with the path of that server's key. So the CLI works from any folder.
package adminkey

import (
	"errors"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"linkledger/domain"
	"linkledger/internal/datadir"
)

// Path gives the key's file.
func Path(dataDir string) string { return datadir.Dir(dataDir).AdminKey() }

// Make runs setUp, and keeps the key that it makes, if any. The key goes to a file of its own
// first, because another process with the same folder may be making one that wins.
func Make(dataDir string, setUp func(save func(domain.APIKey) error) (domain.APIKey, error)) (domain.APIKey, error) {
	var draft string
	key, err := setUp(func(key domain.APIKey) error {
		if err := os.MkdirAll(dataDir, 0o700); err != nil {
			return err
		}
		_ = os.Remove(draft) // An earlier try's key, which was not recorded.
		file, err := os.CreateTemp(dataDir, "admin-key-*")
		if err != nil {
			return err
		}
		draft = file.Name()
		_, err = file.WriteString(string(key) + "\n")
		return errors.Join(err, file.Sync(), file.Close())
	})
	switch {
	case err != nil || draft == "":
		return "", err // The draft stays: its key may have been recorded.
	case key == "":
		return "", os.Remove(draft)
	}
	return key, os.Rename(draft, Path(dataDir))
}

// Signpost notes that the server at an address has its key in a data folder.
func Signpost(server, dataDir string) error {
	signpost, signpostErr := signpostPath(server)
	keyFile, keyErr := filepath.Abs(Path(dataDir))
	if err := errors.Join(signpostErr, keyErr); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(signpost), 0o700); err != nil {
		return err
	}
	return os.WriteFile(signpost, []byte(keyFile), 0o600)
}

// Find gives the saved key for a server, or none. A key is never offered to a server on another machine.
func Find(server, dataDir string) domain.APIKey {
	var candidates []string
	if signpost, err := signpostPath(server); err == nil {
		candidates = append(candidates, readTrimmed(signpost))
	}
	if isLoopback(server) {
		candidates = append(candidates, Path(dataDir))
	}
	for _, file := range candidates {
		if key := readTrimmed(file); key != "" {
			return domain.APIKey(key)
		}
	}
	return ""
}

func signpostPath(server string) (string, error) {
	address, addressErr := url.Parse(server)
	folder, folderErr := os.UserConfigDir()
	if err := errors.Join(addressErr, folderErr); err != nil {
		return "", err
	}
	host := address.Hostname()
	if isLoopback(server) {
		host = "localhost"
	}
	return filepath.Join(folder, "linkledger", "servers", url.QueryEscape(host)+"_"+address.Port()), nil
}

func isLoopback(server string) bool {
	address, err := url.Parse(server)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	return address.Hostname() == "localhost" || ip.IsLoopback()
}

func readTrimmed(path string) string {
	content, _ := os.ReadFile(path) //nolint:gosec // The user's own files. One that is missing reads as empty.
	return strings.TrimSpace(string(content))
}
