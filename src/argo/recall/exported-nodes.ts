import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import {
  DiagnosticError,
  entriesAt,
  nodeAt,
  parseDocuments,
  Report,
  Source,
  type Node,
  type Resource,
} from '../../manifests/index.ts';
import { errorMessage } from '../../system/index.ts';

const MAX_BYTES = 64 * 2 ** 20;

/** A Workflow's `status.nodes`, which Argo compresses when there are many. Throws if they can't be had. */
export async function exportedNodes({ node }: Resource): Promise<Node[]> {
  const packed = nodeAt(node, 'status', 'compressedNodes');
  const offloaded = nodeAt(node, 'status', 'offloadNodeStatusVersion');
  const plain = entriesAt(node, 'status', 'nodes').map(([, each]) => each);
  if (plain.length > 0) return plain;
  if (packed?.kind !== 'string' || packed.text === '') {
    if (offloaded?.kind !== 'string' || offloaded.text === '') return [];
    const hint = 'export it through the Argo server, with "argo get NAME -o yaml"';
    throw new DiagnosticError(
      'unrecorded-input',
      offloaded,
      "the nodes are in Argo's database, not in this export",
      hint,
    );
  }
  let text: string;
  try {
    text = (await decompress(Buffer.from(packed.text, 'base64'))).toString();
  } catch (error) {
    throw new DiagnosticError('invalid-value', packed, `"compressedNodes" can't be read: ${errorMessage(error)}`);
  }
  const [nodes] = parseDocuments(new Source(`${node.source.name} (compressedNodes)`, `${text}\n`), new Report());
  if (nodes?.kind !== 'mapping') throw new DiagnosticError('invalid-value', packed, '"compressedNodes" holds no nodes');
  return entriesAt(nodes).map(([, each]) => each);
}

/** Of Argo's three algorithms, only Brotli has no mark of its own. */
async function decompress(bytes: Buffer): Promise<Buffer> {
  const magic = bytes.toString('hex', 0, 4);
  if (magic.startsWith('1f8b')) return gunzipSync(bytes, { maxOutputLength: MAX_BYTES });
  if (magic !== '28b52ffd') return brotliDecompressSync(bytes, { maxOutputLength: MAX_BYTES });
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  await decoder.init();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (const chunk of decoder.decodeStreaming([bytes])) {
    // On bad data the decoder yields nothing for ever.
    if (chunks.push(chunk) > bytes.length + MAX_BYTES / 1024) throw new Error('it is not valid zstd');
    if ((size += chunk.length) > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MiB`);
  }
  return Buffer.concat(chunks);
}
