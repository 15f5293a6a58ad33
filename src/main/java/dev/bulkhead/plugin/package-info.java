/**
 * What a connector implements. A {@link dev.bulkhead.plugin.Connector} opens a {@link dev.bulkhead.plugin.Source} and
 * a {@link dev.bulkhead.plugin.Sink}; these hand out one object per table, which opens one reader or writer per unit of
 * work. Methods throw whatever their system throws, or a {@link dev.bulkhead.model.Refusal}; they never retry, and
 * never wait long for a lock.
 *
 * <p>Start from the one that fits, and follow its methods' types:
 *
 * <ul>
 *   <li>A source: {@code Source}, {@code SourceTable}, {@code TableReader}. One that only passes rows on adds an {@code Inbox}.
 *   <li>A source's changes: {@code ChangeLog}, {@code LogReader}, {@code LoggedTable}, {@code ChangeDecoder}. {@code PlainLog} is the
 *       short way where no database is behind them.
 *   <li>A sink that only takes rows: {@code Outlet}.
 *   <li>A sink that commits rows with their progress: {@code Sink}, {@code TargetTable}, {@code TableWriter}, {@code Journal}. It takes
 *       changes through a {@code Follower}, and is verified and repaired through a {@code Counterpart}.
 *   <li>A transform: {@code Transform}, or {@code SqlFunction} for a function of the {@code sql} transform.
 *   <li>Logins by name: {@code DatasourceProvider}.
 *   <li>What a cluster's workers meet through: {@code TopicConnector}, {@code Group}.
 * </ul>
 */
package dev.bulkhead.plugin;
