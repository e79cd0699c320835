package commands

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"time"

	"github.com/altcha-org/altcha-lib-go"

	"linkledger/domain"
	"linkledger/wire"
)

const (
	// challengeWork is the most hashes that a solution takes: a second or two in a browser.
	challengeWork = 100_000
	challengeLife = 30 * time.Minute
)

// AllowsAnonymous reports whether links can be made with no account.
func (s *Service) AllowsAnonymous() bool { return s.config.Anonymous }

// NewChallenge gives a proof of work to do for an anonymous link. It is signed, so nothing is stored until it is used.
func (s *Service) NewChallenge() (wire.Challenge, error) {
	if !s.config.Anonymous {
		return wire.Challenge{}, domain.ErrAnonymousOff
	}
	challenge, err := altcha.CreateChallenge(altcha.ChallengeOptions{
		HMACKey:   s.challengeKey(),
		MaxNumber: challengeWork,
		Expires:   new(s.config.Now().Add(challengeLife)),
	})
	return wire.Challenge(challenge), err
}

// checkSolution gives what identifies the challenge that a solution solves, however the solution is written.
func (s *Service) checkSolution(solution string) (string, error) {
	var payload altcha.Payload
	text, err := base64.StdEncoding.DecodeString(solution)
	if err != nil || json.Unmarshal(text, &payload) != nil {
		return "", domain.ErrChallengeUnsolved
	}
	if solved, err := altcha.VerifySolutionSafe(payload, s.challengeKey(), true); err != nil || !solved {
		return "", domain.ErrChallengeUnsolved
	}
	return payload.Challenge, nil
}

// challengeKey differs in each epoch, since a log that was restored may have lost which challenges were used.
func (s *Service) challengeKey() string {
	mac := hmac.New(sha256.New, []byte(s.config.Log.PermutationKey))
	mac.Write([]byte("challenges " + s.config.Log.Epoch))
	return string(mac.Sum(nil))
}
