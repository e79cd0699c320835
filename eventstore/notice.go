package eventstore

import "linkledger/domain"

// DecodeNotice gives the notice to a link's owner that a record calls for, if any.
func DecodeNotice(record Record) (notice domain.Notice, found bool, err error) {
	code, isLink := record.Stream.Link()
	if !isLink || !record.Type.MayBeNotice() {
		return domain.Notice{}, false, nil
	}
	event, err := Decode(record)
	if err != nil {
		return domain.Notice{}, false, err
	}
	notice, found = domain.NoticeOf(code, event.Fact())
	return notice, found, nil
}
