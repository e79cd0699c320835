package api_test

import (
	"net/http"
	"testing"

	"linkledger/domain"
)

func TestOnlyAnAdminChangesTheKeyOrLearnsWhetherThereIsABreak(t *testing.T) {
	t.Parallel()
	s := newService(t)
	auditor := s.account("Audit", domain.RoleAuditor)
	reason := object{"reason": "Because"}
	auditor.expect(http.StatusForbidden, "POST /audit/acknowledge", reason)
	auditor.expect(http.StatusForbidden, "POST /audit/change-key", reason)
	s.admin.expect(http.StatusConflict, "POST /audit/acknowledge", reason)
	s.admin.expect(http.StatusOK, "POST /audit/change-key", reason)
}
