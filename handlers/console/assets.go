package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/gorilla/mux"

	"linkledger/handlers/pages"
)

//go:embed assets
var assetFiles embed.FS

// assetTypes states each file's type, since a system's own table may get them wrong.
var assetTypes = map[string]string{
	"console.css": "text/css; charset=utf-8",
	"console.js":  "text/javascript; charset=utf-8",
	"icon.svg":    "image/svg+xml",
}

// assets serves the files in assets/. Pages name each with its version, so a browser may keep it.
type assets map[string]asset

type asset struct {
	body                 []byte
	contentType, version string
}

func loadAssets() (assets, error) {
	loaded := assets{}
	for name, contentType := range assetTypes {
		body, err := assetFiles.ReadFile("assets/" + name)
		if err != nil {
			return nil, err
		}
		if name == "console.css" {
			body = append([]byte(pages.Theme()), body...)
		}
		sum := sha256.Sum256(body)
		loaded[name] = asset{body: body, contentType: contentType, version: hex.EncodeToString(sum[:6])}
	}
	return loaded, nil
}

func (a assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	found, known := a[mux.Vars(r)["name"]]
	if !known {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, a page from one release may ask a process of another.
	if r.URL.Query().Get("v") == found.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", found.contentType)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(found.body))
}
