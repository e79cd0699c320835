package console

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"linkledger/domain"
)

type cookieName string

const (
	sessionCookie cookieName = "linkledger-session"
	noticeCookie  cookieName = "linkledger-notice"
	signOnCookie  cookieName = "linkledger-sign-on"
)

// cookies are encrypted and dated, so one that leaks gives away no API key, and does not last.
type cookies struct {
	cipher cipher.AEAD
	path   string
}

type dated[T any] struct {
	Value T
	Until time.Time
}

// newCookies ties cookies to an epoch, since a log that was restored or recovered may have lost their sign-outs.
func newCookies(secret []byte, epoch domain.Epoch, path string) (cookies, error) {
	key, err := hkdf.Key(sha256.New, secret, []byte(epoch), "linkledger console cookies", 32)
	if err != nil {
		return cookies{}, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return cookies{}, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	return cookies{cipher: sealer, path: path}, err
}

func putCookie[T session | notice | pendingSignOn](c cookies, r *request, name cookieName, value T, until time.Time) {
	plain, _ := json.Marshal(dated[T]{value, until})       // These types hold only text and times.
	sealed := c.cipher.Seal(nil, nil, plain, []byte(name)) //nolint:gosec // This cipher draws its own nonce.
	c.set(r, name, base64.RawURLEncoding.EncodeToString(sealed), int(time.Until(until)/time.Second)+1)
}

func getCookie[T session | notice | pendingSignOn](c cookies, r *request, name cookieName) (value T, found bool) {
	for _, cookie := range r.CookiesNamed(string(name)) {
		sealed, _ := base64.RawURLEncoding.DecodeString(cookie.Value)
		plain, err := c.cipher.Open(nil, nil, sealed, []byte(name))
		var opened dated[T]
		if err == nil && json.Unmarshal(plain, &opened) == nil && time.Now().Before(opened.Until) {
			return opened.Value, true
		}
	}
	return value, false
}

func (c cookies) clear(r *request, name cookieName) { c.set(r, name, "", -1) }

func (c cookies) set(r *request, name cookieName, value string, maxAge int) {
	// TLS ends at a proxy, so it is the browser or the proxy that knows whether there is any.
	secure := r.overTLS || strings.HasPrefix(r.Header.Get("Origin"), "https://") ||
		r.Header.Get("X-Forwarded-Proto") == "https"
	//nolint:gosec // Always setting Secure would lock out a console that is reached over plain HTTP.
	http.SetCookie(r.writer, &http.Cookie{
		Name:     string(name),
		Value:    value,
		Path:     c.path,
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   secure,
		SameSite: http.SameSiteLaxMode,
	})
}
