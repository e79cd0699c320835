package queries

import "linkledger/domain"

// These are the words in which the API, the console and the CLI all say what an erasure leaves.

func remainsOfLink(link domain.Link, keepsCurrent bool) []string {
	var remains []string
	if keepsCurrent {
		remains = append(remains, "The link as it is now, everywhere: its destinations, title, tags, password and "+
			"external ID. Change those first if they must go.")
	}
	remains = append(remains,
		"Its code, its owners, its clicks, and who did what to it and when.",
		"Every reason that was given, for this erasure too, in the log, in notices and on the page of a blocked link.",
		"Its tags, and any title from before titles were private, in the log and so in histories, webhooks and "+
			"exports of the log. Lists, searches and statistics lose the earlier ones.",
		"Hashes in the log and in findings. They reveal nothing, but can confirm an exact guess at a destination.",
		"Any blocklist rule or sweep that names its domain or URL.")
	if len(link.Sweeps()) > 0 {
		remains = append(remains, "The note of each sweep that blocked it, in that sweep. The link's own copy goes.")
	}
	return remains
}

func remainsOfReport() []string {
	return []string{
		"The report's link, category, time and outcome, and the reviewer's reason and note.",
		"The reason for this erasure, in the log.",
	}
}

func (s *Service) remainsInStores() []string {
	var remains []string
	if !s.config.Overwrites {
		remains = append(remains, "The erased values themselves, in EventStoreDB, until a later backup is restored "+
			"into a new one. Linkledger no longer gives them to anyone.")
	}
	return append(remains,
		"Whatever was copied before: backups, exports, evidence files, delivered webhooks and mail. Restoring such a "+
			"backup undoes the erasure.",
		"What PostgreSQL, Redis, ClickHouse or the disk keep of deleted data in their own files and replicas.")
}
