// Written by `pith init`. After OpenCode has allowed a command, its Bash or zsh
// reads a start-up file that hands tests and builds to pith. The command itself
// is never changed, and without pith this plugin does nothing.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { delimiter, join } from "node:path"

const startup = STARTUP

// zsh has no BASH_ENV, but reads $ZDOTDIR/.zshenv. This one first does what zsh would have done.
const zshenv = `if [ -n "$PITH_ZDOTDIR" ]; then ZDOTDIR=$PITH_ZDOTDIR; else unset ZDOTDIR; fi
if [ -r "\${ZDOTDIR:-$HOME}/.zshenv" ]; then . "\${ZDOTDIR:-$HOME}/.zshenv"; fi
${startup}`

// The files are outside the project, so that permission to edit it is not permission to run commands.
const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pith-opencode")

function ensureFile(name, text) {
  const path = join(folder, name)
  if (existsSync(path) && readFileSync(path, "utf8") === text) return path
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const draft = `${path}.${process.pid}`
  writeFileSync(draft, text)
  renameSync(draft, path)
  return path
}

function wire(env) {
  const current = { ...process.env, ...env }
  const hasPith = (current.PATH ?? "").split(delimiter).some((dir) => existsSync(join(dir, "pith")))
  // The user's and the project's plugin may both be loaded, and OpenCode may be another agent's command.
  const isWired = current.ZDOTDIR === folder || current.PITH_IN_SHELL
  if (!hasPith || isWired) return
  const bashEnv = ensureFile("startup.sh", startup)
  ensureFile(".zshenv", zshenv)
  env.PITH_BASH_ENV = current.BASH_ENV ?? ""
  env.PITH_ZDOTDIR = current.ZDOTDIR ?? ""
  env.BASH_ENV = bashEnv
  env.ZDOTDIR = folder
}

export const Pith = async () => {
  // The user's own commands and terminals ask for their variables too, but are no calls of a tool.
  const calls = new Set()
  return {
    "tool.execute.before": async ({ tool, callID }) => {
      if (tool === "bash") calls.add(callID)
    },
    "shell.env": async ({ callID }, { env }) => {
      try {
        if (calls.delete(callID)) wire(env)
      } catch {
        // The files cannot be written, so the command runs as it would have.
      }
    },
  }
}
