package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Git allows no colon in a branch's name, so a pull request or a tag never
// gets the name of one, whatever a fork calls its own.
const (
	pullPrefix = "pr:"
	tagPrefix  = "tag:"
)

// A Branch is the line of work that a run belongs to.
type Branch struct {
	// Name is empty if nothing tells.
	Name string
	// Base is the branch that it goes into, if CI says so.
	Base string
	// Source is what the author of a pull request calls its branch.
	Source string
}

// Branch returns what CI's variables say is being built, or else what is checked out.
func (p Project) Branch() Branch {
	found := cmp.Or(gitHubBranch(), gitLabBranch(), jenkinsPull(), Branch{Name: p.checkedOut()}, jenkinsBranch())
	return Branch{Name: shorten(found.Name), Base: shorten(found.Base), Source: found.Source}
}

func (p Project) checkedOut() string {
	if p.GitDir == "" {
		return ""
	}
	head, _ := os.ReadFile(filepath.Join(p.GitDir, "HEAD")) // Without it there is no branch.
	name, attached := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	// ".invalid" is what the file holds when the references are in a reftable.
	if !attached || name == ".invalid" {
		return ""
	}
	return name
}

func pull(id, source, base string) Branch {
	id = cmp.Or(id, source)
	if id == "" {
		return Branch{}
	}
	return Branch{Name: pullPrefix + id, Base: base, Source: source}
}

// pullRequestIn takes the names of the variables that describe a pull request.
func pullRequestIn(id, source, base string) Branch {
	return pull(os.Getenv(id), os.Getenv(source), os.Getenv(base))
}

func tagOrBranch(tag, branch, base string) Branch {
	switch {
	case tag != "":
		return Branch{Name: tagPrefix + tag, Base: base}
	case branch != "":
		return Branch{Name: branch, Base: base}
	}
	return Branch{}
}

// gitHubBranch reads the event too: GITHUB_REF is the default branch when a
// pull request is built for pull_request_target, a comment or another workflow.
func gitHubBranch() Branch {
	payload, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH")) // The variables may be enough.
	event := func(path string) string { return gjson.GetBytes(payload, path).String() }
	ref := os.Getenv("GITHUB_REF")
	base := cmp.Or(os.Getenv("GITHUB_BASE_REF"), event("pull_request.base.ref"), event("repository.default_branch"))
	id, source := event("pull_request.number"), cmp.Or(os.Getenv("GITHUB_HEAD_REF"), event("pull_request.head.ref"))
	branch := cmp.Or(event("workflow_run.head_branch"), os.Getenv("GITHUB_REF_NAME"), strings.TrimPrefix(ref, "refs/heads/"))
	from := event("workflow_run.head_repository.full_name")
	switch {
	case strings.HasPrefix(ref, "refs/pull/"):
		id = strings.Split(ref, "/")[2]
	case strings.HasPrefix(ref, "refs/tags/"):
		return tagOrBranch(strings.TrimPrefix(ref, "refs/tags/"), "", base)
	case event("issue.pull_request") != "":
		id = event("issue.number")
	case strings.HasPrefix(event("workflow_run.event"), "pull_request"), from != "" && from != event("repository.full_name"):
		id = from + ":" + branch
		source = branch
	}
	return cmp.Or(pull(id, source, base), tagOrBranch("", branch, base))
}

func gitLabBranch() Branch {
	return cmp.Or(
		pullRequestIn("CI_MERGE_REQUEST_IID", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
		pullRequestIn("CI_EXTERNAL_PULL_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"),
		tagOrBranch(os.Getenv("CI_COMMIT_TAG"), cmp.Or(os.Getenv("CI_COMMIT_BRANCH"), os.Getenv("CI_COMMIT_REF_NAME")), os.Getenv("CI_DEFAULT_BRANCH")),
	)
}

func jenkinsPull() Branch {
	return cmp.Or(pullRequestIn("CHANGE_ID", "CHANGE_BRANCH", "CHANGE_TARGET"), pullRequestIn("ghprbPullId", "ghprbSourceBranch", "ghprbTargetBranch"))
}

// jenkinsBranch comes after the checkout, since its variables have everyday names.
func jenkinsBranch() Branch {
	return tagOrBranch(os.Getenv("TAG_NAME"), cmp.Or(os.Getenv("BRANCH_NAME"), strings.TrimPrefix(os.Getenv("GIT_BRANCH"), "origin/")), "")
}
