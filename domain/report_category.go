package domain

import "slices"

// A ReportCategory is the kind of harm that a report alleges.
type ReportCategory string

// The categories of a report.
const (
	CategoryPhishing ReportCategory = "phishing"
	CategoryMalware  ReportCategory = "malware"
	CategorySpam     ReportCategory = "spam"
	CategoryIllegal  ReportCategory = "illegal"
	CategoryOther    ReportCategory = "other"
)

// ReportCategories gives every category.
func ReportCategories() []ReportCategory {
	return []ReportCategory{CategoryPhishing, CategoryMalware, CategorySpam, CategoryIllegal, CategoryOther}
}

// ParseReportCategory checks a category. It may be empty.
func ParseReportCategory(text string) (ReportCategory, error) {
	category := ReportCategory(text)
	if category != "" && !slices.Contains(ReportCategories(), category) {
		return "", InvalidValue("category", "must be phishing, malware, spam, illegal or other")
	}
	return category, nil
}

// OrOther gives the category under which a report counts. One that was filed with none counts as other.
func (c ReportCategory) OrOther() ReportCategory {
	if c == "" {
		return CategoryOther
	}
	return c
}
