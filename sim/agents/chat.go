package main

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// answerChat speaks the Chat Completions API, to an agent whose shell tool is named bash.
func answerChat(s *session, w http.ResponseWriter, r *http.Request, body gjson.Result) {
	if r.URL.Path != "/chat/completions" {
		http.NotFound(w, r)
		return
	}
	var results []string
	for _, result := range body.Get(`messages.#(role=="tool")#.content`).Array() {
		results = append(results, textOf(result))
	}
	delta, finish := `{"role":"assistant","content":"Done."}`, "stop"
	command, ok := s.next(results)
	if ok && body.Get(`tools.#(function.name=="bash")`).Exists() {
		arguments := `{"command":` + quote(command) + `,"description":"Run a command"}`
		delta = fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%d","type":"function",`+
			`"function":{"name":"bash","arguments":%s}}]}`, len(results), quote(arguments))
		finish = "tool_calls"
	}
	const chunk = `{"id":"chat","object":"chat.completion.chunk","created":1,"model":"mock","choices":[{"index":0,"delta":%s,"finish_reason":%s}]}`
	sendEvents(w, fmt.Sprintf(chunk, delta, "null"), fmt.Sprintf(chunk, "{}", quote(finish)), "[DONE]")
}
