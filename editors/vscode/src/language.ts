// Runs `seaglass lsp` for files of every language, since a run can be of any.

import { LanguageClient } from 'vscode-languageclient/node';
import { findBinary, folderOf } from './binary';

const documentSelector = [{ scheme: 'file' }, { scheme: 'untitled', language: 'sl' }, { scheme: 'untitled', language: 'enso' }];

export class LanguageServer {
  private client: LanguageClient | undefined;
  /** Each start and stop waits for the one before it. */
  private turn: Promise<void> = Promise.resolve();

  restart(): Promise<void> {
    void this.stop();
    return this.inTurn(async () => {
      const command = await findBinary('lsp');
      if (!command) return;
      const server = { command, args: ['lsp'], options: { cwd: folderOf() } };
      this.client = new LanguageClient('seaglass', 'Seaglass', server, { documentSelector });
      await this.client.start();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(async () => {
      const { client } = this;
      this.client = undefined;
      await client?.dispose();
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    // The client shows its own failures.
    this.turn = this.turn.then(work).catch(console.error);
    return this.turn;
  }
}
