/** Reads one JSON request from standard input, and writes the response to standard output. */
export async function handleRequest<Request>(
  handler: (request: Request) => unknown,
): Promise<void> {
  const request = await new Response(Deno.stdin.readable).json();
  console.log(JSON.stringify(await handler(request)));
}
