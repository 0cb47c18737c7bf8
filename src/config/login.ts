import { type Provider, type RemoteProvider, VENDORS } from "./providers.ts";

/** What a host says of the user's login with one vendor. It is held in memory, and never saved. */
export interface HostLogin {
  /** The host's name, for messages. */
  readonly host: string;
  readonly isSignedIn: boolean;
  /** Outside the host, also absent for a key that the host gets from a command or a variable. */
  readonly key?: string | undefined;
}

/** The judge whose vendor's login the user has chosen, if that judge is the selected one. */
export function chosenLogin(config: {
  provider: { selected: Provider; hostLogin: string };
}): RemoteProvider | undefined {
  const { selected, hostLogin } = config.provider;
  return selected !== "local" && VENDORS[selected].login === hostLogin ? selected : undefined;
}

/** Such as "your OpenRouter login in pi". */
export function loginName(provider: RemoteProvider, login?: HostLogin): string {
  return `your ${VENDORS[provider].name} login${login ? ` in ${login.host}` : ""}`;
}
