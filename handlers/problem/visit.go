package problem

import (
	"net/http"

	"linkledger/domain"
)

// VisitStatus gives the status that answers a browser's GET of a link.
func VisitStatus(visit domain.Visit, permanent bool) int {
	switch {
	case visit.IsFallback:
		return http.StatusFound
	case visit.Status == domain.StatusBlocked:
		return http.StatusUnavailableForLegalReasons
	case visit.Status == domain.StatusScheduled:
		return http.StatusNotFound
	case visit.Status != domain.StatusActive:
		return http.StatusGone
	case visit.NeedsPassword:
		return http.StatusOK
	case permanent:
		return http.StatusMovedPermanently
	}
	return http.StatusFound
}
