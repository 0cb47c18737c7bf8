import { strToU8, zipSync } from "fflate";
import { MANIFEST } from "./manifest.ts";

/** Zip entries need a date, and a fixed one makes the build repeatable. */
const ENTRY_DATE = "2020-01-01T12:00:00";

const CONTENT_TYPES = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".cjs" ContentType="application/javascript"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`;

function packageManifest(version: string): string {
  const { name, publisher, displayName, description, engines } = MANIFEST;
  return `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}"/>
    <DisplayName>${displayName}</DisplayName>
    <Description xml:space="preserve">${description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
`;
}

/** The installable file for the extension's bundled code. */
export function packVsix(bundle: Uint8Array, version: string, notices: string): Uint8Array {
  const entries = {
    "[Content_Types].xml": strToU8(CONTENT_TYPES),
    "extension.vsixmanifest": strToU8(packageManifest(version)),
    "extension/package.json": strToU8(JSON.stringify({ ...MANIFEST, version }, null, 2)),
    "extension/extension.cjs": bundle,
    "extension/THIRD-PARTY-NOTICES.txt": strToU8(notices),
  };
  return zipSync(entries, { mtime: ENTRY_DATE });
}
