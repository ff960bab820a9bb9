// A link that holds a lab, an answer and a replay. All of it is after the "#", which a browser
// sends to no server. It comes from anyone, so every part is checked, and shown only as text.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { element } from "./dom.ts";
import { bytesOf } from "./engine.ts";
import { dialog, toast } from "./notices.ts";
import { say } from "./say.ts";
import { contents } from "./site.ts";

/** Chromium opens no address longer than 2 MiB. */
const MOST_LINK_CHARACTERS = 200_000;

export interface Replay {
  token: string;
  step?: number;
}

export interface Shared {
  lab: string;
  answer: string;
  replay?: Replay;
}

function addressOf(shared: Shared): string {
  const packed = btoa(strFromU8(deflateSync(strToU8(JSON.stringify(shared))), true));
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#/shared/${safe}`, location.href).href;
}

/** Undefined if it is not a whole link of ours. */
export function readLink(packed: string): Shared | undefined {
  if (packed.length > MOST_LINK_CHARACTERS) return undefined;
  try {
    const bytes = bytesOf(atob(packed.replaceAll("-", "+").replaceAll("_", "/")));
    const text = strFromU8(
      inflateSync(bytes, { out: new Uint8Array(2 * contents.mostAnswerBytes) }),
    );
    const { lab, answer, replay } = JSON.parse(text) as Shared;
    if (typeof lab !== "string" || typeof answer !== "string") return undefined;
    if (typeof replay?.token !== "string") return { lab, answer };
    const step = Number.isSafeInteger(replay.step) ? replay.step : undefined;
    return { lab, answer, replay: { token: replay.token, step } };
  } catch {
    return undefined;
  }
}

/** Where the browser will not let the page copy, the student is shown the text to copy. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const title = say("Copy this");
    const field = element("textarea", { readonly: true, rows: 6, "aria-label": title }, text);
    dialog(title, field);
    field.focus();
    field.select();
    return false;
  }
}

export async function copyLink(shared: Shared) {
  const address = addressOf(shared);
  if (address.length > MOST_LINK_CHARACTERS)
    toast(say("This answer is too long for a link. Download your work, and send the zip."), {
      isBad: true,
    });
  else if (await copy(address))
    toast(
      location.protocol === "file:"
        ? say(
            "Copied. This course is in a folder, so whoever gets the link puts its part from # on after their own address.",
          )
        : say("Copied a link. Whoever opens it sees your answer."),
    );
}
