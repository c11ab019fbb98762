// Writes `schemas.ts` and `operations.ts` from a server's OpenAPI document: generate.js OPENAPI.json FOLDER

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import openapiTS, { astToString } from "openapi-typescript";

type Content = { "application/json"?: { schema?: { $ref?: string } } };
type Route = {
  operationId: string;
  summary: string;
  parameters: { name: string; in: string; schema: { type?: string } }[];
  requestBody?: { content: Content };
  responses: { 200: { content: Content } };
};

const HEADER = "// Made by tools/generate.ts: run `scripts/test-clients --update` after changing the API.\n\n";
const IN_SPACE = "/v1/spaces/{space}";

// Each method's name and its operation's id. They are listed, because a released method stays for good.
const CLIENT = {
  spaces: "list_spaces",
  whoami: "whoami",
  tokens: "list_tokens",
  createToken: "create_token",
  revokeToken: "revoke_token",
  eraseAccount: "erase_account",
};
const SAME_NAMES =
  "remember recall context reflect profile show facts supersede history review settle pin unpin forget restore erase " +
  "prune graph stats jobs sleep owner";
const SPACE = {
  record: "messages",
  memories: "list",
  ...Object.fromEntries(SAME_NAMES.split(" ").map((name) => [name, name])),
  setOwner: "owner_set",
  relate: "graph_relate",
  endRelation: "graph_end",
  paths: "graph_paths",
  mergeEntities: "graph_merge",
  splitEntity: "graph_split",
};

const [source = "", folder = "src"] = process.argv.slice(2);
const document = JSON.parse(readFileSync(source, "utf8"));
const routes = Object.entries<Record<string, Route>>(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([verb, route]) => ({ path, verb: verb.toUpperCase(), route })),
);

function schemaName(content: Content | undefined): string | undefined {
  return content?.["application/json"]?.schema?.$ref?.split("/").pop();
}

/** The required fields come in order, and the others in an object. */
function method(name: string, id: string): string {
  const found = routes.find(({ route }) => route.operationId === id);
  if (!found) throw new Error(`the document has no operation ${id}`);
  const { path, verb, route } = found;
  const request = schemaName(route.requestBody?.content);
  const schema = request ? document.components.schemas[request] : {};
  const required: string[] = schema.required ?? [];
  const inPath = route.parameters.filter((it) => it.in === "path" && it.name !== "space").map((it) => it.name);
  const inQuery = route.parameters.filter((it) => it.in === "query");

  const parameters = inPath.map((field) => `${field}: string`);
  for (const field of required) {
    const isChat = id === "messages" && field === "messages";
    parameters.push(`${field}: ${isChat ? "readonly ChatMessage[]" : `Schemas["${request}"]["${field}"]`}`);
  }
  const options = ["CallOptions"];
  if (Object.keys(schema.properties ?? {}).length > required.length) {
    const omitted = required.map((field) => `"${field}"`).join(" | ");
    options.push(omitted ? `Omit<Schemas["${request}"], ${omitted}>` : `Schemas["${request}"]`);
  }
  if (inQuery.length > 0) {
    const fields = inQuery.map((it) => `${it.name}?: ${it.schema.type === "integer" ? "number" : "string"}`);
    options.push(`{ ${fields.join("; ")} }`);
  }
  parameters.push(`options: ${options.join(" & ")} = {}`);

  const fields = ["...options", ...inPath, ...required].join(", ");
  return `
    /** ${route.summary} */
    ${name}(${parameters.join(", ")}): Promise<Schemas["${schemaName(route.responses[200].content)}"]> {
      return this.call("${verb}", "${path.replace(IN_SPACE, "")}", { ${fields} });
    }`;
}

function operations(name: string, methods: Record<string, string>): string {
  const body = Object.entries(methods).map(([name, id]) => method(name, id));
  return `export class ${name} extends Caller {${body.join("\n")}\n}\n`;
}

const { schemas } = document.components;
const types = await openapiTS(
  { openapi: document.openapi, info: document.info, components: { schemas } },
  { defaultNonNullable: false, emptyObjectsUnknown: true, silent: true },
);
// `JSON.stringify` writes a `Date` as a time that the server reads.
const withDates = astToString(types).replace("TimeInput: ", "TimeInput: Date | ");
writeFileSync(join(folder, "schemas.ts"), HEADER + withDates);
writeFileSync(
  join(folder, "operations.ts"),
  `${HEADER}import { Caller } from "./caller.js";
import type { CallOptions, ChatMessage, Schemas } from "./types.js";

${operations("ClientOperations", CLIENT)}
${operations("SpaceOperations", SPACE)}`,
);
