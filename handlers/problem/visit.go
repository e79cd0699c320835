package problem

import (
	"net/http"

	"linkledger/domain"
)

// VisitStatus gives the status that answers a visit to a link.
func VisitStatus(status domain.Status, permanent bool) int {
	switch {
	case status == domain.StatusBlocked:
		return http.StatusUnavailableForLegalReasons
	case status != domain.StatusActive:
		return http.StatusGone
	case permanent:
		return http.StatusMovedPermanently
	}
	return http.StatusFound
}
