package webhooks

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"

	"linkledger/domain"
)

// signWithAll gives the webhook-signature header. A receiver accepts it if it knows any one of the secrets.
func signWithAll(secrets []domain.WebhookSecret, id, timestamp string, body []byte) (header string, err error) {
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		if signatures[i], err = sign(secret, id, timestamp, body); err != nil {
			return "", err
		}
	}
	return strings.Join(signatures, " "), nil
}

// sign gives one signature of Standard Webhooks' symmetric scheme.
func sign(secret domain.WebhookSecret, id, timestamp string, body []byte) (string, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(string(secret), "whsec_"))
	if err != nil {
		return "", errors.New("the webhook's secret is not valid")
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)), nil
}
