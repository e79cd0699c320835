package console

import (
	"crypto/sha256"
	_ "embed" // for the assets
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/mux"

	"linkledger/handlers/pages"
)

var (
	//go:embed assets/console.css
	styleSheet string
	//go:embed assets/console.js
	script string
	//go:embed assets/icon.svg
	icon string
)

// assets serves the files in assets/. Pages name each with its version, so a browser may keep it.
type assets map[string]asset

type asset struct {
	body, contentType, version string
}

// newAssets states each file's type, since a system's own table may get them wrong.
func newAssets() assets {
	return assets{
		"console.css": newAsset(pages.Theme()+styleSheet, "text/css; charset=utf-8"),
		"console.js":  newAsset(script, "text/javascript; charset=utf-8"),
		"icon.svg":    newAsset(icon, "image/svg+xml"),
	}
}

func newAsset(body, contentType string) asset {
	sum := sha256.Sum256([]byte(body))
	return asset{body: body, contentType: contentType, version: hex.EncodeToString(sum[:6])}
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
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(found.body))
}
