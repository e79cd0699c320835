package apispec

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"linkledger/wire"
)

// Causes gives the types of problem that a response lists, without their prefix.
func Causes(response *openapi3.ResponseRef) []string {
	if response == nil {
		return nil
	}
	listed, _ := response.Value.Extensions["x-problems"].([]any)
	return wire.Map(listed, func(cause any) string { return fmt.Sprint(cause) })
}

// checkProblems checks that the operation lists an answer's problem, or those of its items if it is a bulk request's.
func checkProblems(operation *openapi3.Operation, status int, body string) error {
	var answer struct {
		wire.Problem
		Results []struct{ Problem *wire.Problem }
	}
	// Other answers may have fields of these names and of other types. Those are passed over.
	_ = json.Unmarshal([]byte(body), &answer)
	listed := Causes(operation.Responses.Status(status))
	if status >= 400 {
		return checkListed(answer.Problem, listed)
	}
	for _, result := range answer.Results {
		if result.Problem == nil {
			continue
		}
		ofRequest := Causes(operation.Responses.Status(result.Problem.Status))
		if err := checkListed(*result.Problem, slices.Concat(listed, ofRequest)); err != nil {
			return fmt.Errorf("in an item, %w", err)
		}
	}
	return nil
}

func checkListed(problem wire.Problem, listed []string) error {
	cause, hasPrefix := strings.CutPrefix(problem.Type, wire.ProblemTypePrefix)
	if !hasPrefix || !slices.Contains(listed, cause) {
		return fmt.Errorf("the type %s is not in x-problems: %s", problem.Type, problem.Detail)
	}
	return nil
}
