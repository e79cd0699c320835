package server

import "bytes"

// plainHead gives the head at the start of what has arrived, if fasthttp may be shown it. It must be a whole GET or
// HEAD of a path, and have no bare line feed or folded line, by which two parsers might find different ends.
func plainHead(arrived []byte) []byte {
	if !bytes.HasPrefix(arrived, []byte("GET /")) && !bytes.HasPrefix(arrived, []byte("HEAD /")) {
		return nil
	}
	length := 0
	for line := range bytes.Lines(arrived) {
		if !bytes.HasSuffix(line, []byte("\r\n")) || line[0] == ' ' || line[0] == '\t' {
			return nil
		}
		length += len(line)
		if len(line) == len("\r\n") {
			return arrived[:length]
		}
	}
	return nil
}

// looksLikeVisit reports whether the next request is worth showing to fasthttp. A wrong guess only costs time.
func (s *server) looksLikeVisit(arrived []byte) bool {
	head := plainHead(arrived)
	if head == nil || s.Router == nil {
		return false
	}
	target := head[bytes.IndexByte(head, '/'):]
	path := target[:bytes.IndexAny(target, " ?\r")]
	_, isVisit := s.Router().VisitPath(string(path))
	return isVisit
}
