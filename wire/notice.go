package wire

import (
	"time"

	"linkledger/domain"
)

// A Notice tells an owner of a block, or of an appeal's outcome.
type Notice struct {
	ID          string            `json:"id"`
	Kind        domain.NoticeKind `json:"kind"`
	Code        domain.Code       `json:"code"`
	CreatedAt   time.Time         `json:"createdAt"`
	Heading     string            `json:"heading"`
	Reason      domain.Reason     `json:"reason,omitempty"`
	Explanation string            `json:"explanation"`
	Advisory    string            `json:"advisory,omitempty"`
}

// NewNotice shows a notice.
func NewNotice(notice domain.Notice) Notice {
	return Notice{
		ID:          notice.ID(),
		Kind:        notice.Kind,
		Code:        notice.Code,
		CreatedAt:   notice.At,
		Heading:     notice.Heading(),
		Reason:      notice.Reason,
		Explanation: notice.Explanation(),
		Advisory:    notice.Evidence.Advisory().Text(),
	}
}
