package feed

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// keyPlaceholder stands for the Auth-Key in the path of a feed's URL.
const keyPlaceholder = "{auth-key}"

var errNoKey = errors.New("has " + keyPlaceholder + ", which needs --urlhaus-key and an https URL on URLhaus's host")

func isURLhaus(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	return host == "urlhaus.abuse.ch" || host == "urlhaus-api.abuse.ch"
}

// addURLhausKey adds the key to a request for URLhaus over https, and to no other. Its downloads take the key in the
// path or as a parameter, by their version, and its API takes it in a header.
func addURLhausKey(request *http.Request, key string) error {
	address := request.URL
	inPath := strings.Contains(address.Path, keyPlaceholder)
	if key == "" || address.Scheme != "https" || !isURLhaus(address) {
		if inPath {
			return errNoKey
		}
		return nil
	}
	request.Header.Set("Auth-Key", key)
	if inPath {
		address.Path = strings.ReplaceAll(address.Path, keyPlaceholder, key)
		return nil
	}
	query := address.Query()
	query.Set("auth-key", key)
	address.RawQuery = query.Encode()
	return nil
}
