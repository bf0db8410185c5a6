package action

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pith/pith/internal/secrets"
)

// inputPrefix starts the variables through which action.yml passes its inputs.
const inputPrefix = "PITH_INPUT_"

// A Runner is the GitHub Actions runner, as a step can talk to it.
type Runner struct {
	// log is read by the runner, which obeys the commands that it finds there.
	log              io.Writer
	outputs, summary string
	temp, workspace  string
	// stopToken is set while commands are stopped.
	stopToken string
}

// NewRunner finds the runner through its variables.
func NewRunner(log io.Writer) (*Runner, error) {
	r := &Runner{
		log: log, outputs: os.Getenv("GITHUB_OUTPUT"), summary: os.Getenv("GITHUB_STEP_SUMMARY"),
		temp: os.Getenv("RUNNER_TEMP"), workspace: os.Getenv("GITHUB_WORKSPACE"),
	}
	if r.outputs == "" || r.temp == "" {
		return nil, errors.New("GITHUB_OUTPUT or RUNNER_TEMP is not set; outside GitHub Actions, use `pith run -view markdown`")
	}
	return r, nil
}

// TakeInputs returns a flag for each input that is not empty: -cache-key for
// PITH_INPUT_CACHE_KEY. It unsets the variables, which are not the command's.
func TakeInputs() (flags []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		input, ok := strings.CutPrefix(name, inputPrefix)
		if !ok {
			continue
		}
		_ = os.Unsetenv(name)
		values := []string{value}
		if input == "KEEP" {
			values = strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' })
		}
		for _, value := range values {
			if strings.TrimSpace(value) != "" {
				flags = append(flags, "-"+strings.ToLower(strings.ReplaceAll(input, "_", "-"))+"="+value)
			}
		}
	}
	return flags
}

// Abort reports that pith itself could not do its work.
func (r *Runner) Abort(cause error) error {
	r.annotate(annotation{level: "error", title: "pith", message: cause.Error()})
	return r.setOutputs(output{"result", "error"})
}

func (r *Runner) warn(message string) {
	r.annotate(annotation{level: "warning", title: "pith", message: message})
}

// An output is a value for later steps.
type output struct{ name, value string }

// setOutputs takes only single lines, so that no value can set another output.
func (r *Runner) setOutputs(outputs ...output) error {
	var text strings.Builder
	for _, o := range outputs {
		if strings.ContainsAny(o.value, "\r\n") {
			return fmt.Errorf("%s cannot have a line break: %q", o.name, o.value)
		}
		text.WriteString(o.name + "=" + o.value + "\n")
	}
	return appendLines(r.outputs, text.String())
}

// appendLines starts a new line first, since the command may have left one open.
func appendLines(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		text = "\n" + text
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// print cannot fail the step: the outputs and the status matter more than the log.
func (r *Runner) print(text string) { _, _ = io.WriteString(r.log, text) }

// command gives the runner one line to obey. It reads no second command from that line.
func (r *Runner) command(name, value string) {
	r.print("::" + name + "::" + strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(value) + "\n")
}

func (r *Runner) addMask(secret string) {
	if strings.TrimSpace(secret) == "" {
		return
	}
	if r.stopToken != "" {
		r.resumeCommands()
		defer r.stopCommands()
	}
	r.command("add-mask", secret)
}

// stopCommands has the runner obey nothing until resumeCommands is called.
func (r *Runner) stopCommands() {
	r.stopToken = rand.Text()
	r.command("stop-commands", r.stopToken)
}

func (r *Runner) resumeCommands() {
	r.command(r.stopToken, "")
	r.stopToken = ""
}

// show logs text as mere text.
func (r *Runner) show(text string) {
	r.stopCommands()
	r.print(strings.TrimSuffix(text, "\n") + "\n")
	r.resumeCommands()
}

func (r *Runner) annotate(a annotation) {
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var properties string
	if a.place.File != "" {
		properties = "file=" + property.Replace(a.place.File) + ","
	}
	if a.place.Line > 0 {
		properties += fmt.Sprintf("line=%d,", a.place.Line)
	}
	if a.place.Column > 0 {
		properties += fmt.Sprintf("col=%d,", a.place.Column)
	}
	r.command(a.level+" "+properties+"title="+property.Replace(secrets.Untag(a.title)), secrets.Number(a.message))
}
