// The work as a zip, which is a native workspace and which `streamlab grade` takes; and back.
import { strToU8, unzipSync, zipSync } from "fflate";
import type { Lab } from "../worker/protocol.ts";
import { download, element } from "./dom.ts";
import { bytesOf, helper } from "./engine.ts";
import { messageOf, toast } from "./notices.ts";
import { say, sayForCount } from "./say.ts";
import { contents, isStarter } from "./site.ts";
import { answerOf, replaceAnswer } from "./work.ts";

const FOLDER = "streamlab";
/** Where a pack's labs go. `grade` passes over what is hidden. */
const COURSE_FOLDER = ".course";
const MOST_ZIP_MIB = 64;
const MOST_ANSWERS = 500;

export function downloadWork() {
  const files: Record<string, Uint8Array> = {};
  for (const lab of contents.labs) {
    files[`${FOLDER}/${lab.name}.md`] = strToU8(lab.handout);
    files[`${FOLDER}/${lab.answerFile}`] = strToU8(answerOf(lab));
    if (!lab.isPacked) continue;
    files[`${FOLDER}/${contents.courseFile}`] = strToU8(`${COURSE_FOLDER}\n`);
    for (const [path, text] of Object.entries(contents.kit))
      if (!path.startsWith("assets/"))
        if (path.startsWith(`${lab.name}/`))
          files[`${FOLDER}/${COURSE_FOLDER}/${path}`] = bytesOf(text);
  }
  download("streamlab-work.zip", zipSync(files));
}

function labOfPath(path: string): Lab | undefined {
  const parts = path.split(/[/\\]/);
  if (parts.some((part) => part === "__MACOSX" || /^\.[^.]/.test(part))) return undefined;
  return contents.labs.find((lab) => lab.answerFile.toLowerCase() === parts.at(-1)?.toLowerCase());
}

/** Only answers are unpacked, and only if they are small enough to be that. */
function unpackAnswers(name: string, zip: Uint8Array): Record<string, Uint8Array> {
  const refused: string[] = [];
  let count = 0;
  let files;
  try {
    files = unzipSync(zip, {
      filter: ({ name: path, originalSize }) => {
        if (!labOfPath(path)) return false;
        if (originalSize <= contents.mostAnswerBytes && ++count <= MOST_ANSWERS) return true;
        refused.push(path);
        return false;
      },
    });
  } catch {
    throw new Error(
      say("{file} cannot be read as a zip. Download or make it again.", { file: name }),
    );
  }
  if (refused[0] === undefined) return files;
  throw new Error(
    say(
      "{file} holds more than one student's answers can be, from {path} on. Is this the right file?",
      { file: name, path: refused[0] },
    ),
  );
}

interface Found {
  text: string;
  path: string;
  isExact: boolean;
}

/** Starters are left out, so that an untouched lab never takes the place of work. */
async function findAnswers(file: File): Promise<Map<Lab, Found>> {
  if (file.size > MOST_ZIP_MIB << 20)
    throw new Error(
      say("{file} is larger than the limit of {limit} MiB. Is this the right file?", {
        file: file.name,
        limit: MOST_ZIP_MIB,
      }),
    );
  const bytes = new Uint8Array(await file.arrayBuffer());
  const files = /\.zip$/i.test(file.name)
    ? unpackAnswers(file.name, bytes)
    : { [file.name]: bytes };
  const found = new Map<Lab, Found>();
  let hasAny = false;
  for (const [path, content] of Object.entries(files)) {
    const lab = labOfPath(path);
    if (!lab) continue;
    hasAny = true;
    const { text, isExact } = await helper.value({
      kind: "decode",
      fields: { file: lab.answerFile },
      files: { [lab.answerFile]: content },
    });
    const other = found.get(lab);
    if (isStarter(lab, text) || !text.trim()) continue;
    if (other && other.text !== text)
      throw new Error(
        say(
          "{one} and {other} are different answers to one lab. Load a zip with only one of them.",
          { one: other.path, other: path },
        ),
      );
    found.set(lab, { text, path, isExact });
  }
  if (hasAny) return found;
  throw new Error(
    say(
      "{file} has no Lua or Redis answer to a lab of this course. An answer is named as its lab is, such as {example}.",
      { file: file.name, example: contents.labs[0]!.answerFile },
    ),
  );
}

async function loadWork(file: File) {
  const found = await findAnswers(file);
  const changed = [...found].filter(([lab, { text }]) => text !== answerOf(lab));
  if (changed.length === 0) {
    toast(say("{file} has no work that is not here already.", { file: file.name }));
    return;
  }
  const ways = changed.map(([lab, { text }]) => replaceAnswer(lab, text));
  const told = [
    sayForCount(
      changed.length,
      "Loaded {count} answer. What it replaced is among its lab's earlier versions.",
      "Loaded {count} answers. What they replaced is among each lab's earlier versions.",
    ),
    ...changed
      .filter(([, { isExact }]) => !isExact)
      .map(([, { path }]) =>
        say("{file} was not saved as UTF-8, so some of its characters show as �.", { file: path }),
      ),
  ];
  toast(told.join("\n"), { undo: () => ways.forEach((back) => back()) });
}

export function chooseWorkToLoad() {
  const chooser = element("input", { type: "file" });
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) loadWork(file).catch((error) => toast(messageOf(error), { isBad: true }));
  });
  chooser.click();
}
